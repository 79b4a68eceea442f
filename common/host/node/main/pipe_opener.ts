// Opens a named pipe, which means waiting until some process opens its other end.
import { closeSync, constants, open, openSync } from "node:fs";
import { promisify } from "node:util";

export class PipeOpener {
    private awaited?: Buffer;
    private standIn?: number;

    constructor() {
        // Node cannot exit while it is opening a file.
        process.on("exit", () => {
            this.stopWaiting();
        });
    }

    async open(path: Buffer, flags: number): Promise<number> {
        this.awaited = path;
        try {
            return await promisify(open)(path, flags);
        } finally {
            if (this.standIn !== undefined) {
                closeSync(this.standIn);
            }
            this.awaited = this.standIn = undefined;
        }
    }

    // An open cannot be cancelled, so this stands in for the other end.
    stopWaiting(): void {
        if (this.awaited) {
            this.standIn ??= openSync(this.awaited, constants.O_RDWR | constants.O_NONBLOCK);
        }
    }
}
