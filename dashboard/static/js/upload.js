// The upload form: files, a folder, or whatever is dropped on the page.
import { tar } from "./tar.js";
import { toast } from "./toast.js";

const form = document.querySelector("[data-upload]");
const sending = form.querySelector(".sending");
const MEDIA = /\.(wav|mp3|m4a|flac|ogg|sph|mp4|mov|avi|mkv|webm)$/i; // recordings lie beside their transcripts

function show(fraction, message) {
  sending.hidden = fraction === null;
  sending.querySelector("progress").value = fraction ?? 0;
  sending.querySelector("small").textContent = message;
}

function fail(message) {
  show(null, "");
  form.reset();
  toast(message);
}

function send(chosen) {
  const entries = chosen.filter(([path]) => !MEDIA.test(path)).sort(([a], [b]) => (a < b ? -1 : 1));
  if (!entries.length) return fail("There is no transcript among these files.");
  const [path, first] = entries[0];
  const alone = entries.length === 1 && !path.includes("/");
  const content = alone ? first : tar(entries);
  if (content.size > Number(form.dataset.limit)) return fail("That is too much to upload. Use `deixis import`.");

  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.append("files", content, alone ? path : path.includes("/") ? path.split("/")[0] : `${entries.length} files`);
  const request = new XMLHttpRequest(); // fetch does not report how much it has sent
  request.upload.onprogress = ({ loaded, total }) =>
    show(loaded / total, loaded < total ? `Uploading ${Math.round((100 * loaded) / total)}%` : "Reading…");
  request.onerror = () => fail("The upload was cut off. Try again.");
  request.onload = () =>
    request.status === 200 ? location.assign(request.responseURL) : fail(`The upload was refused (${request.status}).`);
  request.open("POST", location.href);
  show(0, "Uploading");
  request.send(body);
}

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const children = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) children.push(...some);
  return (await Promise.all(children.map(filesUnder))).flat();
}

form.addEventListener("change", ({ target: { files } }) => {
  if (files.length) send([...files].map((file) => [file.webkitRelativePath || file.name, file]));
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
addEventListener("dragleave", () => form.classList.remove("over"));
addEventListener("drop", async (event) => {
  event.preventDefault();
  form.classList.remove("over");
  const found = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : [[item.getAsFile().name, item.getAsFile()]];
  });
  if (found.length) send((await Promise.all(found)).flat());
});
addEventListener("pageshow", () => show(null, ""));
