import type { Reader } from '../../protocol/bytes/reader.ts';
import { MetadataFlag, ResultKind } from '../../protocol/messages/result-codes.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import { COMPOSITE_IDS, CUSTOM_ID } from '../../protocol/types/type-option.ts';

export interface Page {
  readonly rows: Value[][];
  readonly pagingState: Buffer | undefined;
}

/** Reads a RESULT. One that is not of rows gives none. */
export function readPage(body: Reader): Page {
  if (body.int() !== ResultKind.Rows) return { rows: [], pagingState: undefined };
  const flags = body.int();
  const columnCount = body.int();
  const pagingState = flags & MetadataFlag.MorePages ? (body.bytes() ?? undefined) : undefined;
  for (let column = 0; column < columnCount && !(flags & MetadataFlag.NoMetadata); column++) {
    body.times(column === 0 || !(flags & MetadataFlag.SharedTable) ? 3 : 1, () => body.string());
    skipType(body);
  }
  return { rows: body.times(body.int(), () => body.times(columnCount, () => body.bytes())), pagingState };
}

function skipType(body: Reader): void {
  const skipTypes = (count: number): unknown => body.times(count, () => skipType(body));
  switch (body.short()) {
    case CUSTOM_ID:
      return void body.string();
    case COMPOSITE_IDS.list:
    case COMPOSITE_IDS.set:
      return skipType(body);
    case COMPOSITE_IDS.map:
      return void skipTypes(2);
    case COMPOSITE_IDS.tuple:
      return void skipTypes(body.short());
    case COMPOSITE_IDS.user:
      body.times(2, () => body.string());
      body.times(body.short(), () => (body.string(), skipType(body)));
  }
}
