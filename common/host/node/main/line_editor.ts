// Node's readline, fed one key at a time, so that it takes nothing that was typed for the program.
import type { Interface } from "node:readline";
import { PassThrough } from "node:stream";
import { type Edit, EditResult } from "../shared";
import { type Keyboard, Typing } from "./keyboard";

const TAB = 9;
const REMEMBERED_LINES = 500;

// Where readline cannot draw the line, the terminal's own editing and echo are left on.
function canDraw(): boolean {
    return process.stderr.isTTY && process.env.TERM !== "dumb";
}

export class LineEditor {
    private readonly input = new PassThrough();
    private history: string[] = [];
    private readline?: Interface; // only while a line is being typed
    private finished?: Edit;

    constructor(private readonly keyboard: Keyboard) {}

    async edit(prompt: string, insertion: string): Promise<Edit> {
        const readline = this.readline ?? (await this.begin(prompt));
        readline.prompt(true);
        readline.write(insertion);
        this.finished = undefined;
        let edit: Edit | undefined;
        while (!edit && this.readline) {
            const keys = await this.keyboard.take();
            edit = keys ? this.type(readline, keys) : { result: EditResult.Ended, line: "" };
        }
        if (edit?.result !== EditResult.Tab) {
            this.close();
        }
        return edit ?? { result: EditResult.Ended, line: "" };
    }

    close(): void {
        this.readline?.close();
        this.readline = undefined;
        this.keyboard.interrupt();
        this.keyboard.setTyping(Typing.Lines);
    }

    private async begin(prompt: string): Promise<Interface> {
        this.keyboard.setTyping(canDraw() ? Typing.Keys | Typing.Unseen : Typing.Lines);
        const { createInterface } = await import("node:readline");
        this.readline = createInterface({
            input: this.input,
            output: process.stderr.isTTY ? process.stderr : undefined,
            terminal: canDraw(),
            prompt,
            history: this.history,
            historySize: REMEMBERED_LINES,
        })
            .on("history", (history) => (this.history = history))
            .on("line", (line) => (this.finished = { result: EditResult.Enter, line: `${line}\n` }))
            .on("close", () => (this.finished ??= { result: EditResult.Ended, line: "" }));
        return this.readline;
    }

    private type(readline: Interface, keys: Buffer): Edit | undefined {
        let used = 0;
        for (; used < keys.length && !this.finished; used++) {
            if (keys[used] === TAB && readline.terminal) {
                this.finished = {
                    result: EditResult.Tab,
                    line: readline.line.slice(0, readline.cursor),
                };
            } else {
                this.input.emit("data", keys.subarray(used, used + 1));
            }
        }
        this.keyboard.putBack(keys.subarray(used));
        return this.finished;
    }
}
