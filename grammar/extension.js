// The VS Code extension. It starts `houserules lsp`, which does the work.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { ExecuteCommandRequest, LanguageClient } = require("vscode-languageclient/node");

const LANGUAGE = "houserules";
const PATH_SETTING = "houserules.path";
/** The server's own command, which the client library registers. It takes a URI and a position. */
const RUN_TEST = "houserules.runTest";
const PROBE_MILLISECONDS = 10_000;

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const output = vscode.window.createOutputChannel("houserules", { log: true });
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.rules");

  // Each start waits for the one before, so that there are never two servers.
  let started = Promise.resolve();
  const restart = () => {
    started = started
      .then(stop)
      .then(() => start(context.extensionPath, output, watcher))
      .catch((error) => output.error(error));
  };

  context.subscriptions.push(
    output,
    watcher,
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        restart();
      }
    }),
    vscode.commands.registerCommand("houserules.runTestUnderCursor", async () => {
      if (!client?.isRunning()) {
        restart();
      }
      await started;
      await runTestUnderCursor(output);
    }),
  );
  restart();
}

/**
 * @param {string} cwd Never the user's folder, in which Windows would look for the program first.
 * @param {vscode.LogOutputChannel} outputChannel
 * @param {vscode.FileSystemWatcher} fileEvents
 */
async function start(cwd, outputChannel, fileEvents) {
  const command = vscode.workspace.getConfiguration().get(PATH_SETTING, "") || "houserules";
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { cwd, timeout: PROBE_MILLISECONDS });
  } catch (error) {
    outputChannel.error(String(error));
    void explainFailure(command, /** @type {NodeJS.ErrnoException} */ (error));
    return;
  }
  client = new LanguageClient(
    LANGUAGE,
    "houserules",
    { command, args: ["lsp"], options: { cwd } },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: LANGUAGE })),
      synchronize: { fileEvents },
      outputChannel,
    },
  );
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.stop();
  }
}

/**
 * @param {string} command
 * @param {NodeJS.ErrnoException} error
 */
async function explainFailure(command, error) {
  const message =
    error.code === "ENOENT"
      ? `The program "${command}" was not found. Install houserules, or give its full path in the setting ${PATH_SETTING}.`
      : `"${command} lsp" could not be run. Update houserules, or check the setting ${PATH_SETTING}.`;
  if (await vscode.window.showErrorMessage(message, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}

/**
 * The server says how the test went, and writes its moves to the output.
 * @param {vscode.LogOutputChannel} output
 */
async function runTestUnderCursor(output) {
  const editor = vscode.window.activeTextEditor;
  if (!client?.isRunning() || editor?.document.languageId !== LANGUAGE) {
    return;
  }
  const uri = client.code2ProtocolConverter.asUri(editor.document.uri);
  const position = client.code2ProtocolConverter.asPosition(editor.selection.active);
  // Sent directly, since the library would report a cursor outside any test as a failed request.
  const request = { command: RUN_TEST, arguments: [uri, position] };
  try {
    await client.sendRequest(ExecuteCommandRequest.type, request);
    output.show(true);
  } catch (error) {
    void vscode.window.showWarningMessage(`houserules: ${/** @type {Error} */ (error).message}`);
  }
}

module.exports = { activate, deactivate: stop };
