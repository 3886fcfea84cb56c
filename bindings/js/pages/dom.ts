import { messageOf } from "../src/error.js";

export function byId<T extends HTMLElement>(id: string, Class: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof Class) return found;
  throw new Error(`the page has no ${Class.name} with the id ${id}`);
}

/** Strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Shows a problem, or hides the last one. */
export function showProblem(text = ""): void {
  const problem = byId("problem", HTMLElement);
  problem.textContent = text;
  problem.hidden = text === "";
}

export function showNoWebGpu(reason: string): void {
  showProblem(
    `${reason}. Try a current Chrome, Edge, Safari or Firefox, with hardware acceleration on. ` +
      "On Linux, Chrome may need chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.",
  );
}

/** Takes files from a file input, and those dropped anywhere on the page. */
export function onFile(input: HTMLInputElement, open: (file: File) => Promise<void>): void {
  const take = (file?: File) => {
    if (!file) return;
    showProblem();
    open(file).catch((error: unknown) => {
      showProblem(`${file.name}: ${messageOf(error)}`);
    });
  };
  input.addEventListener("change", () => {
    take(input.files?.[0]);
    input.value = ""; // So that the same file can be chosen again.
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  });
}
