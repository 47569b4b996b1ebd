// Tells Sortie's files from other programs' RON files, by the same first names as the language server.

const KINDS = new Set(["Tree", "Scenario", "Tests", "Manifest", "Sketches"]);

/** Returns true if the first name of a RON text, after any comments and `#![..]` headers, is one of Sortie's. */
export function isSortieText(text: string): boolean {
  const token = /\s+|\/\/.*|#[^\]]*\]|(\/\*)|(\p{XID_Continue}+)/uy;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [, opensComment, name] = found;
    if (name) return KINDS.has(name);
    if (opensComment) token.lastIndex = endOfComment(text, token.lastIndex);
  }
  return false;
}

/** Returns the offset after the block comment that is open at `start`. RON's block comments nest. */
function endOfComment(text: string, start: number): number {
  const mark = /\/\*|\*\//g;
  mark.lastIndex = start;
  for (let depth = 1; depth > 0; ) {
    const found = mark.exec(text);
    if (!found) return text.length;
    depth += found[0] === "/*" ? 1 : -1;
  }
  return mark.lastIndex;
}
