// Runs `sortie lsp`, from the moment that a Sortie file is open.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export const LANGUAGE = "sortie";

/** Returns the `sortie` command. A relative path counts from the folder in which it is run. */
export function sortiePath(): string {
  return workspace.getConfiguration("sortie").get<string>("path") || "sortie";
}

/** Starts the server. If the command does not run, tells the user how to mend that, and returns nothing. */
export async function startServer(): Promise<LanguageClient | undefined> {
  const command = sortiePath();
  const options = { cwd: workspace.workspaceFolders?.[0]?.uri.fsPath };
  try {
    // Left to itself, the client reports a missing program several times, and never names the cure.
    await promisify(execFile)(command, ["--version"], options);
  } catch (cause) {
    void reportMissing(command, cause);
    return undefined;
  }
  const documentSelector = [{ scheme: "file", language: LANGUAGE }];
  const client = new LanguageClient("sortie", "Sortie", { command, args: ["lsp"], options }, { documentSelector });
  // The client reports its own failures.
  return client.start().then(
    () => client,
    () => undefined,
  );
}

async function reportMissing(command: string, cause: unknown): Promise<void> {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const message = `Cannot run "${command}" (${reason}). Install the crate sortie-editor, or set sortie.path.`;
  if (await window.showErrorMessage(message, "Open the setting")) {
    await commands.executeCommand("workbench.action.openSettings", "sortie.path");
  }
}
