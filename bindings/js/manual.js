// Puts the manual in the package, with its JavaScript page as the README.

import { cpSync, existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";

/** Replaces each link to a file by what `change` returns for its words and its target. */
const mapLinks = (text, change) =>
  text.replace(/```[^]*?```|\[([^[\]]*)\]\((?!#|\w+:)([^)\s]+)\)/g, (found, words, target) =>
    target === undefined ? found : change(words, target),
  );

export function copyManual(root, folder) {
  cpSync(join(root, "docs"), join(folder, "docs"), { recursive: true });
  cpSync(join(root, "CHANGELOG.md"), join(folder, "CHANGELOG.md"));
  for (const page of globSync(join(folder, "**/*.md"))) {
    // The sources are not in the package, so a link to one becomes its words.
    const text = mapLinks(readFileSync(page, "utf8"), (words, target) =>
      existsSync(join(dirname(page), target.split("#")[0])) ? `[${words}](${target})` : words,
    );
    writeFileSync(page, text);
  }
  const front = readFileSync(join(folder, "docs/javascript.md"), "utf8");
  const moved = mapLinks(front, (words, target) => `[${words}](${posix.join("docs", target)})`);
  writeFileSync(join(folder, "README.md"), moved);
}
