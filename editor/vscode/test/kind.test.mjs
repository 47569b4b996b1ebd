import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { isSortieText } from "../out/kind.js";

test("every file of the stock trees and the village is Sortie's", () => {
  for (const folder of ["../../trees", "../../examples/village/trees"]) {
    const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ron"));
    assert.ok(files.length > 0);
    for (const name of files) assert.ok(isSortieText(readFileSync(`${folder}/${name}`, "utf8")), name);
  }
});

test("comments, headers and a byte-order mark are passed over", () => {
  const starts = ["\ufeff", "// a\r\n", "/* a /* Level */ b */", "#![enable(implicit_some)]\n"];
  for (const start of starts) assert.ok(isSortieText(`${start}Tree(root: Idle)`), start);
});

test("other programs' files are left alone", () => {
  const texts = ["", "Level(trees: [Tree()])", "[Tree()]", "Treehouse()", "Treeé()", "// Tree\n(a: 1)", "/* Tree("];
  for (const text of texts) assert.ok(!isSortieText(text), text);
});
