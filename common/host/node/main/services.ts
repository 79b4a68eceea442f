// What the main thread does for the worker.
import { once } from "node:events";
import { closeSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import type { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { isatty } from "node:tty";
import type { MessagePort } from "node:worker_threads";
import { codeOf, IS_WINDOWS, type Reply, type Request, type Services, Stream } from "../shared";
import { Inlet } from "./inlet";
import { Keyboard, Typing } from "./keyboard";
import { LineEditor } from "./line_editor";
import { PipeOpener } from "./pipe_opener";
import { Signals } from "./signals";

function screen(stream: Stream): NodeJS.WriteStream {
    return stream === Stream.Out ? process.stdout : process.stderr;
}

function send(sink: Writable, bytes: Uint8Array): Promise<void> {
    return new Promise((resolve, reject) => {
        sink.removeAllListeners("error").on("error", reject);
        sink.write(bytes, (error) => {
            if (error) {
                reject(error);
            }
            resolve();
        });
    });
}

// As it exits, Node gives each terminal that is still open the setting it had at the start. That
// setting may have been another program's, as in `mrun a.s | less`.
function closeTerminals(): void {
    for (const stream of [Stream.In, Stream.Out, Stream.Error].filter(isatty)) {
        closeSync(stream);
    }
}

function makeServices(signals: Signals, module: WebAssembly.Module): Services {
    const keyboard = new Keyboard(signals);
    const editor = new LineEditor(keyboard);
    const input = isatty(Stream.In) ? keyboard : new Inlet(() => process.stdin);
    const pipes = new PipeOpener();
    let arrival: Promise<Socket[]>;
    let connection: Socket;
    const received = new Inlet(() => connection);

    function suspend(): void {
        keyboard.whileSuspended(() => process.kill(process.pid, "SIGSTOP"));
    }

    function onSuspend(listener: () => void): void {
        if (!IS_WINDOWS) {
            process.removeListener("SIGTSTP", suspend).on("SIGTSTP", listener);
        }
    }
    onSuspend(suspend);

    if (!IS_WINDOWS) {
        process.on("exit", () => {
            keyboard.setTyping(Typing.Lines);
            closeTerminals();
        });
    }

    return {
        module: () => module,
        terminals: () => [Stream.In, Stream.Out, Stream.Error].map(isatty),
        read: (stream) => (stream === Stream.In ? input : received).take(),
        async settle() {
            await setImmediate();
            await setImmediate();
        },
        write: (stream, bytes) =>
            send(stream === Stream.Connection ? connection : screen(stream), bytes),
        openPipe: (path, flags) => pipes.open(Buffer.from(path), flags),
        stopWaitingForPipe() {
            pipes.stopWaiting();
        },
        terminalSize: (stream) => [screen(stream).columns, screen(stream).rows],
        setTyping(mode) {
            keyboard.setTyping(mode);
        },
        editLine: (prompt, insertion) => editor.edit(prompt, insertion),
        abandonLine() {
            editor.close();
        },
        // Once Node has opened a pipe, writing to it no longer blocks, so a signal can end the wait.
        stopBlockingOutput(stream) {
            screen(stream);
        },
        setAlarm(milliseconds) {
            signals.setAlarm(milliseconds);
        },
        reportSuspension() {
            onSuspend(() => {
                signals.raise("SIGTSTP");
            });
        },
        suspend,
        die(signal) {
            signals.die(signal);
        },
        async listen(port) {
            const server = createServer({ noDelay: true }).listen(port, "127.0.0.1");
            await once(server, "listening");
            arrival = once(server, "connection").finally(() => server.close()) as Promise<Socket[]>;
            return (server.address() as AddressInfo).port;
        },
        async accept() {
            [connection] = (await arrival) as [Socket];
        },
        hangUp() {
            connection.end();
        },
        exit: (status) => process.exit(status),
    };
}

export function serve(wasmFile: string, port: MessagePort, cells: Int32Array): void {
    const signals = new Signals(cells);
    const services = makeServices(signals, new WebAssembly.Module(readFileSync(wasmFile)));
    async function answer({ ticket, service, parameters }: Request): Promise<void> {
        const reply: Reply = { ticket };
        try {
            reply.value = await (services[service] as (...parameters: unknown[]) => unknown)(
                ...parameters,
            );
        } catch (error) {
            reply.failure = codeOf(error) ?? "EIO";
        }
        port.postMessage(reply);
        signals.wakeWorker();
    }
    port.on("message", (request: Request) => void answer(request));
}
