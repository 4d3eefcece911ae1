// Sends a file to the kernel in pieces, each after the last has been confirmed.
const PIECE = 2 ** 21;

function render({ model, el }) {
  const [button, input] = ["button", "input"].map((tag) => el.appendChild(document.createElement(tag)));
  const title = "Choose an image file on your computer";
  Object.assign(button, { className: "jupyter-button", textContent: model.get("label"), title });
  Object.assign(input, { type: "file", hidden: true });
  button.style.cssText = "height: 28px; margin: 2px";
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    let ending = model.get("label");
    button.disabled = true;
    try {
      if (file.size > model.get("limit")) throw new Error(`it is over ${model.get("limit") / 1e6} MB`);
      for (let start = 0; start === 0 || start < file.size; start += PIECE) {
        const last = start + PIECE >= file.size;
        button.textContent = last ? "Working…" : `Uploading ${Math.round((100 * start) / file.size)}%`;
        const data = await file.slice(start, start + PIECE).arrayBuffer();
        await new Promise((confirmed) => {
          model.on("msg:custom", function once() { model.off("msg:custom", once); confirmed(); });
          model.send({ name: file.name, size: file.size, start }, undefined, [data]);
        });
      }
    } catch (error) {
      ending += ` (${file.name} was not sent: ${error.message})`;
    }
    Object.assign(button, { disabled: false, textContent: ending });
    input.value = "";
  };
}

export default { render };
