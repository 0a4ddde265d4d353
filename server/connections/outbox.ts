import type { Socket } from 'node:net';
import { Writer } from '../../protocol/bytes/writer.ts';
import { CqlError, ErrorCode } from '../../protocol/errors.ts';
import type { Framing } from '../../protocol/frames/framing.ts';
import { encodeResponse } from '../../protocol/messages/encode-response.ts';
import type { ReplyTo, Response } from '../../protocol/messages/responses.ts';
import type { Turn } from '../node/turn.ts';

const SLAB_BYTES = 32 * 1024;
/** Rows from this size on go to the socket as they are, without being copied. */
const UNCOPIED_BYTES = SLAB_BYTES / 2 - 1024;
const MAX_SPARE_WRITERS = 64;

/** For connections that fill more than one in a turn. */
const spareWriters: Writer[] = [];

interface Held {
  readonly to: ReplyTo;
  readonly response: Response;
}

/** Gathers a connection's responses, and writes them to the socket once a turn, after the commit log. */
export class Outbox {
  private writer = new Writer(SLAB_BYTES);
  private readonly filled: Writer[] = [];
  private parts: Buffer[] = [];
  private partBytes = 0;
  private held: Held[] = [];
  private turnNumber = -1;

  constructor(
    private readonly socket: Socket,
    private readonly framing: Framing,
    private readonly turn: Turn,
    private readonly afterFlush: () => void,
  ) {}

  /** What the client has yet to take. */
  get backlogBytes(): number {
    return this.partBytes + this.writer.length + this.socket.writableLength;
  }

  send(to: ReplyTo, response: Response): void {
    this.joinTurn();
    this.append(to, response);
  }

  /** If the log cannot be written, the client gets that error instead. */
  sendOnceLogged(to: ReplyTo, response: Response): void {
    this.joinTurn();
    this.held.push({ to, response });
  }

  /** Writes what was sent so far, without waiting for the end of the turn. */
  flush(): void {
    const { socket } = this;
    this.cut();
    if (this.parts.length === 0) return;
    const parts = this.framing.wrap(this.parts);
    this.parts = [];
    this.partBytes = 0;
    if (!socket.writable) return;
    if (parts.length > 1) socket.cork();
    for (const part of parts) socket.write(part);
    socket.uncork();
    if (socket.writableLength === 0) this.reuseWriters();
    this.filled.length = 0;
  }

  /** As a rule the operating system takes all at once, and the next turn finds the same memory in the processor's cache. */
  private reuseWriters(): void {
    this.writer.rewind();
    for (const writer of this.filled) {
      writer.rewind();
      if (spareWriters.length < MAX_SPARE_WRITERS) spareWriters.push(writer);
    }
  }

  private joinTurn(): void {
    if (this.turnNumber === this.turn.number) return;
    this.turnNumber = this.turn.number;
    const held: Held[] = (this.held = []);
    this.turn.afterCommit((failure) => {
      const refusal: Response | undefined = failure && {
        kind: 'error',
        error: new CqlError(ErrorCode.Server, failure.message),
      };
      for (const { to, response } of held) this.append(to, refusal ?? response);
      held.length = 0;
      this.flush();
      this.afterFlush();
    });
  }

  private append(to: ReplyTo, response: Response): void {
    if (this.writer.length > SLAB_BYTES / 2) {
      this.cut();
      this.filled.push(this.writer);
      this.writer = spareWriters.pop() ?? new Writer(SLAB_BYTES);
    }
    const result = encodeResponse(this.writer, to, response);
    if (!result) return;
    const { rows, lender } = result;
    if (rows.length < UNCOPIED_BYTES) {
      this.writer.raw(rows);
      lender?.giveBack(rows);
    } else {
      this.cut();
      this.partBytes += rows.length;
      this.parts.push(rows);
    }
  }

  private cut(): void {
    if (this.writer.length === 0) return;
    this.partBytes += this.writer.length;
    this.parts.push(this.writer.take());
  }
}
