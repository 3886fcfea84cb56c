/**
 * The JavaScript samples of a Markdown page: the number of the first line, and the code. In it,
 * `console.log(value); // EXPECTED` has become `checkLogged(value, EXPECTED);`.
 */
export const samplesOf = (text) =>
  Array.from(text.matchAll(/^```js\n(.*?)^```$/gms), ({ index, 1: code }) => ({
    line: text.slice(0, index).split("\n").length + 1,
    code: code.replace(/console\.log\((.*)\); \/\/ (.*)/g, "checkLogged($1, $2);"),
  }));
