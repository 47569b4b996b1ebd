// Colours texts with the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("syntaxes/sortie.json", "utf8")),
});
const grammar = await registry.loadGrammar("source.sortie");

/** Checks the innermost scope of each piece of `text` that `expected` names. */
function assertScopes(text, expected) {
  const scopes = {};
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) scopes[line.slice(token.startIndex, token.endIndex)] = token.scopes.at(-1);
    state = ruleStack;
  }
  for (const [piece, scope] of Object.entries(expected)) assert.equal(scopes[piece], `${scope}.sortie`, piece);
  assert.equal(state.depth, 1, "all that was opened is closed");
}

test("nodes, settings and values", () => {
  assertScopes(`Wait(name: "a < b", seconds: 1.5e-3, up_to: Var("x"), enabled: false) /* /* a */ b */`, {
    Wait: "entity.name.type",
    name: "variable.other.property",
    "a < b": "string.quoted.double",
    "1.5e-3": "constant.numeric",
    Var: "keyword.control",
    x: "string.quoted.double",
    false: "constant.language",
    " b ": "comment.block",
  });
});

test("expressions, wherever they stand", () => {
  for (const start of ["If(", "Expr(", "While(when: ", "Scored(score:\n  ", "If(\n  when: "]) {
    assertScopes(`${start}"count(foes) > 2 && mood == 'calm'", name: "plain text")`, {
      count: "entity.name.function",
      foes: "variable.other",
      "&&": "keyword.operator",
      2: "constant.numeric",
      "'calm'": "string.quoted.single",
      "plain text": "string.quoted.double",
    });
  }
});

test("only the braces of a note hold expressions", () => {
  assertScopes(`Log("hp is {health} {{left")`, {
    "hp is ": "string.quoted.double",
    health: "variable.other",
    left: "string.quoted.double",
  });
});
