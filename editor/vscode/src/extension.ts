// The extension claims no file name, as `.ron` is other programs' too. It gives its language to each RON file whose
// text is Sortie's, and the colours and the server go by that language.

import { type ExtensionContext, type TextDocument, commands, languages, workspace } from "vscode";

import { run } from "./commands";
import { isSortieText } from "./kind";
import { LANGUAGE, startServer } from "./server";

let server: ReturnType<typeof startServer> | undefined;

/** Each file is given the language once, so that a user can choose another. */
const claimed = new WeakSet<TextDocument>();

function notice(document: TextDocument): void {
  if (document.languageId === LANGUAGE) {
    claimed.add(document);
    server ??= startServer();
  } else if (/\.ron$/i.test(document.fileName) && !claimed.has(document) && isSortieText(document.getText())) {
    claimed.add(document);
    // VS Code then opens the document anew, which brings it here again.
    void languages.setTextDocumentLanguage(document, LANGUAGE);
  }
}

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    commands.registerCommand("sortie.test", () => run("test")),
    commands.registerCommand("sortie.edit", () => run("edit")),
    workspace.onDidOpenTextDocument(notice),
    workspace.onDidChangeTextDocument(({ document }) => {
      notice(document);
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (server && change.affectsConfiguration("sortie.path")) server = deactivate().then(startServer, startServer);
    }),
  );
  workspace.textDocuments.forEach(notice);
}

export async function deactivate(): Promise<void> {
  await (await server)?.dispose();
}
