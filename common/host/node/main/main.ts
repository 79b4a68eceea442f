// Starts a tool in a worker, and answers its requests until it exits.
import { join } from "node:path";
import { isatty } from "node:tty";
import { MessageChannel, Worker } from "node:worker_threads";
import { Cell, codeOf, type Reply, type Request, type Start } from "../shared";
import { makeServices } from "./services";
import { Signals } from "./signals";

// Enough for the deepest nesting that the tools accept.
const STACK_MEGABYTES = 64;

export function run(tool: string): void {
    const cells = new Int32Array(new SharedArrayBuffer(Cell.Count * Int32Array.BYTES_PER_ELEMENT));
    const { port1: port, port2 } = new MessageChannel();
    const terminals = [0, 1, 2].map(isatty);
    const start: Start = { tool, words: process.argv.slice(2), port: port2, cells, terminals };
    const worker = new Worker(join(__dirname, "worker.js"), {
        workerData: start,
        transferList: [port2],
        resourceLimits: { stackSizeMb: STACK_MEGABYTES },
        // Otherwise Node would take over the real streams, to pass on what the worker prints.
        stdout: true,
        stderr: true,
    });
    worker.on("error", (error) => {
        const isMemory = error instanceof RangeError || codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY";
        console.error(`${tool}: error: ${isMemory ? "out of memory" : `internal error: ${error.message}`}`);
        process.exit(tool === "mrun" ? 125 : 1);
    });

    const signals = new Signals(cells);
    const services = makeServices(signals);
    async function answer({ ticket, service, parameters }: Request): Promise<void> {
        const reply: Reply = { ticket };
        try {
            reply.value = await Reflect.apply(services[service], services, parameters);
        } catch (error) {
            reply.failure = codeOf(error) ?? "EIO";
        }
        port.postMessage(reply);
        signals.wakeWorker();
    }
    port.on("message", (request: Request) => void answer(request));
}
