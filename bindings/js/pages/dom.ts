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

/** Leaves a small screen to what matters most. */
export function foldOnPhones(panel: HTMLDetailsElement): void {
  if (matchMedia("(width < 900px), (height < 500px)").matches) panel.open = false;
}

let turn = new AbortController();

export function endTurn(): void {
  turn.abort();
  turn = new AbortController();
}

/** Only the latest work counts: this aborts the one before, and shows only its own problem. */
export function inTurn(name: string, work: (signal: AbortSignal) => Promise<void>): void {
  endTurn();
  const { signal } = turn;
  showProblem();
  work(signal).catch((error: unknown) => {
    if (!signal.aborted) showProblem(`${name}: ${messageOf(error)}`);
  });
}

/** Takes files from a file input, and those dropped anywhere on the page. */
export function onFile(input: HTMLInputElement, open: (file: File) => void): void {
  const take = (file?: File) => {
    if (file) open(file);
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
