// Standard input, when it is a terminal. Node has only two settings: whole lines, and raw keys. So
// with raw keys this does the terminal's own work: Ctrl-C, Ctrl-Z, the Enter key and the echo.
import { isatty, ReadStream } from "node:tty";
import { IS_WINDOWS, Stream } from "../shared";
import { Inlet } from "./inlet";
import type { Signals } from "./signals";

// As in common/host/terminal.h.
export const enum Typing {
    Lines = 0,
    Keys = 1,
    Unseen = 2,
    KeepsReturn = 4,
}

const CTRL_Z = "\x1a";
const SIGNAL_KEYS = new Map<string, "SIGINT" | "SIGQUIT" | "SIGTSTP">([
    ["\x03", "SIGINT"],
    ["\x1c", "SIGQUIT"],
]);
if (!IS_WINDOWS) {
    SIGNAL_KEYS.set(CTRL_Z, "SIGTSTP");
}

export class Keyboard extends Inlet {
    private mode: number = Typing.Lines;

    constructor(private readonly signals: Signals) {
        super(() => new ReadStream(0));
    }

    setTyping(mode: number): void {
        if (mode || this.mode) {
            const terminal = this.connect() as ReadStream;
            terminal.setRawMode(mode !== 0);
            // Raw keys are read even if nobody has asked for them, or Ctrl-C would go unseen.
            terminal[mode ? "resume" : "pause"]();
        }
        this.mode = mode;
    }

    // The shell gets the user's own setting back meanwhile.
    whileSuspended(suspend: () => void): void {
        const mode = this.mode;
        this.setTyping(Typing.Lines);
        suspend();
        this.setTyping(mode);
    }

    protected override receive(bytes: Buffer): void {
        const typed = bytes.toString("latin1");
        if (this.mode) {
            super.receive(Buffer.from(this.interpretKeys(typed), "latin1"));
            this.source?.resume();
        } else if (IS_WINDOWS && typed.startsWith(CTRL_Z)) {
            this.source?.pause().emit("end");
        } else {
            super.receive(Buffer.from(typed.replaceAll("\r\n", "\n"), "latin1"));
        }
    }

    // After Ctrl-D, a terminal can be read again.
    protected override takeEnd(): boolean {
        const hasEnded = super.takeEnd();
        if (hasEnded) {
            this.reopen();
        }
        return hasEnded;
    }

    private interpretKeys(typed: string): string {
        let keys = "";
        for (const key of typed) {
            const signal = SIGNAL_KEYS.get(key);
            if (signal === "SIGTSTP") {
                // Once a parent such as make has stopped, the terminal is no longer ours to set.
                (this.source as ReadStream).setRawMode(false);
            }
            if (signal) {
                this.signals.raiseInGroup(signal);
            } else {
                keys += key === "\r" && !(this.mode & Typing.KeepsReturn) ? "\n" : key;
            }
        }
        if (!(this.mode & Typing.Unseen)) {
            const screen = isatty(Stream.Out) ? process.stdout : process.stderr;
            screen.write(screen.isTTY ? keys : "", "latin1");
        }
        return keys;
    }
}
