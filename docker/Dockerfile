FROM python:3.12-slim

RUN useradd --create-home --uid 1000 deixis && install -d -o deixis -m 700 /data

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[s3,server]" && rm -rf /src

USER deixis
WORKDIR /data
ENV DEIXIS_HOME=/data HF_HOME=/data/cache/huggingface PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["gunicorn", "dashboard.wsgi", "--bind=0.0.0.0:8000", "--workers=2", "--threads=8", "--preload", "--timeout=120", "--limit-request-line=0"]
