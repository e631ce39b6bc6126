FROM python:3.14 AS build

COPY . /src
RUN python -m venv /opt/deixis && /opt/deixis/bin/pip install --no-cache-dir "/src[s3,server]"
RUN /opt/deixis/bin/python -m modeling.install_gensim

FROM python:3.14-slim

RUN useradd --create-home --uid 1000 deixis && install -d -o deixis -m 700 /data
COPY --from=build /opt/deixis /opt/deixis

USER deixis
WORKDIR /data
ENV PATH=/opt/deixis/bin:$PATH
ENV DEIXIS_HOME=/data HF_HOME=/data/cache/huggingface PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["gunicorn", "dashboard.wsgi", "--bind=0.0.0.0:8000", "--workers=2", "--threads=8", "--preload", "--timeout=120", "--limit-request-line=0"]
