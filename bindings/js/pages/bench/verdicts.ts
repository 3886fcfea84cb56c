import { describeFailure } from "../../src/failure.js";
import { byId, element } from "../dom.js";
import type { Checked } from "./report-file.js";

function panel(whose: string, { device, cases, failures }: Checked): HTMLElement {
  const counts = element("small", {}, `${cases} cases, ${failures.length} failed`);
  return element(
    "section",
    { className: "panel" },
    element("h2", {}, `Verify ${whose}, ${device} `, counts),
    ...failures.map((failure) => element("pre", {}, describeFailure(failure, device))),
  );
}

/** Each Verify names its own GPU, which need not be that of the results below it. */
export function showVerdicts(own?: Checked, ofFile?: Checked): void {
  const panels = [own && panel("on this GPU", own), ofFile && panel("in the file", ofFile)];
  const holder = byId("verdicts", HTMLElement);
  holder.replaceChildren(...panels.filter((made) => made !== undefined));
  holder.hidden = !own && !ofFile;
}
