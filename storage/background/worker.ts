// The entry of the background thread, which runs the jobs that a WorkerRunner sends it.

import { parentPort, workerData } from 'node:worker_threads';
import { RealDisk } from '../disk/real-disk.ts';
import { realScheduler } from '../scheduler.ts';
import type { Order } from './job.ts';
import { LocalRunner } from './local-runner.ts';

const runner = new LocalRunner(new RealDisk(workerData as string), realScheduler);

parentPort?.on('message', (order: Order) => {
  if (order.kind === 'cancel') runner.cancel(order.number);
  else if (order.kind === 'pace') runner.pace(order.number, order.pauseMillis);
  else runner.run(order, (outcome) => parentPort?.postMessage({ number: order.number, outcome }));
});
