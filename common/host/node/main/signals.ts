// Passes signals to the worker, or lets them kill the process if the tool has not asked for them.
import { Cell, Fate, IS_WINDOWS, SIGNALS, type SignalName } from "../shared";

const LONGEST_TIMER = 2 ** 31 - 1;
const ALARM_REPEAT = 50;

export class Signals {
    private alarm?: NodeJS.Timeout;

    constructor(private readonly cells: Int32Array) {
        for (const name of ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const) {
            process.on(name, () => {
                this.raise(name);
            });
        }
    }

    wakeWorker(): void {
        Atomics.add(this.cells, Cell.Bell, 1);
        Atomics.notify(this.cells, Cell.Bell);
    }

    raise(name: SignalName): void {
        if (
            Atomics.compareExchange(this.cells, Cell.Fate, Fate.Kills, Fate.HasKilled) ===
            Fate.Kills
        ) {
            this.die(name);
        }
        Atomics.or(this.cells, Cell.Signals, 1 << SIGNALS[name]);
        this.wakeWorker();
    }

    // As a terminal would, so that a parent such as make gets it too.
    raiseInGroup(name: SignalName): void {
        if (IS_WINDOWS) {
            this.raise(name);
        } else {
            process.kill(0, name);
        }
    }

    die(name: SignalName): void {
        if (!IS_WINDOWS) {
            process.removeAllListeners(name);
            process.kill(process.pid, name);
        }
        process.exit(128 + SIGNALS[name]);
    }

    setAlarm(milliseconds: number): void {
        clearTimeout(this.alarm);
        const wait = Math.min(milliseconds, LONGEST_TIMER);
        this.alarm = setTimeout(() => {
            if (wait === milliseconds) {
                this.raise("SIGALRM");
            }
            this.setAlarm(milliseconds - wait || ALARM_REPEAT);
        }, wait);
    }
}
