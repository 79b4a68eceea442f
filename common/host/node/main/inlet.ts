// Bytes that have arrived on a stream, kept until they are asked for.
import type { Readable } from "node:stream";

export class Inlet {
    private waiting: Buffer = Buffer.alloc(0);
    private hasEnded = false;
    private wake?: () => void;
    protected source?: Readable;

    constructor(private readonly open: () => Readable) {}

    // Null at the end of input. A later call makes this one return with no bytes.
    async take(): Promise<Buffer | null> {
        this.interrupt();
        if (this.waiting.length === 0 && !this.hasEnded) {
            this.connect().resume();
            await new Promise<void>((resolve) => (this.wake = resolve));
        }
        const bytes = this.waiting;
        this.waiting = Buffer.alloc(0);
        return bytes.length === 0 && this.takeEnd() ? null : bytes;
    }

    putBack(bytes: Buffer): void {
        this.waiting = Buffer.concat([bytes, this.waiting]);
    }

    interrupt(): void {
        this.wake?.();
        this.wake = undefined;
    }

    protected connect(): Readable {
        const end = () => {
            this.hasEnded = true;
            this.interrupt();
        };
        this.source ??= this.open()
            .on("data", (bytes: Buffer) => {
                this.receive(bytes);
            })
            .on("end", end)
            .on("error", end);
        return this.source;
    }

    protected receive(bytes: Buffer): void {
        this.source?.pause();
        this.waiting = Buffer.concat([this.waiting, bytes]);
        this.interrupt();
    }

    protected takeEnd(): boolean {
        return this.hasEnded;
    }

    protected reopen(): void {
        this.hasEnded = false;
        this.source = undefined;
    }
}
