// The commands that run the tests and open the editor. Each runs as a task, so its output is in the terminal.

import { dirname } from "node:path";
import { ProcessExecution, Task, TaskRevealKind, TaskScope, tasks, window, workspace } from "vscode";

import { LANGUAGE, sortiePath } from "./server";

/** Saves the edited Sortie files, and runs `test` on the project or `edit` on the active file. */
export async function run(command: "test" | "edit"): Promise<void> {
  const active = window.activeTextEditor?.document;
  const file = active?.languageId === LANGUAGE && active.uri.scheme === "file" ? active.uri : undefined;
  const project = file ? workspace.getWorkspaceFolder(file) : workspace.workspaceFolders?.[0];
  const cwd = project?.uri.fsPath ?? (file && dirname(file.fsPath));
  if (!cwd) {
    await window.showErrorMessage("Open one of Sortie's files, or your project's folder, first.");
    return;
  }
  const edited = workspace.textDocuments.filter((open) => open.languageId === LANGUAGE && open.isDirty && !open.isUntitled);
  await Promise.all(edited.map(async (open) => open.save()));

  const [game, ...gameArguments] = workspace.getConfiguration("sortie", project).get<string[]>("game", []);
  // A game's own program knows its tree folder, while `sortie` must search the project.
  const whole = game ? [] : ["."];
  const paths = command === "edit" && file ? [file.fsPath] : whole;
  // A game's `edit` starts the editor that this variable names.
  const env = { SORTIE_EDITOR: sortiePath() };
  const execution = new ProcessExecution(game ?? sortiePath(), [...gameArguments, command, ...paths], { cwd, env });
  const task = new Task({ type: "sortie", command }, project ?? TaskScope.Workspace, command, "Sortie", execution);
  task.presentationOptions = { clear: true, reveal: TaskRevealKind.Always };
  await tasks.executeTask(task);
}
