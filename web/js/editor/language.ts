// Colours for ClickHouse SQL. This only tells words, strings and comments apart: the engine does the parsing.
import { StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import { classHighlighter } from '@lezer/highlight';

export const KEYWORDS = `
  ADD AFTER ALIAS ALL ALTER AND ANTI APPEND ARRAY AS ASC ASOF ATTACH BETWEEN BY CASE CLEANUP CODEC COLUMN COMMENT CREATE
  CROSS DATABASE DEDUPLICATE DEFAULT DELETE DESC DESCRIBE DETACH DISTINCT DROP DRY ELSE END ENGINE EVERY EXCEPT EXCHANGE
  EXISTS EXPLAIN FALSE FILL FINAL FORMAT FROM FULL GRANULARITY GROUP HAVING IF ILIKE IN INDEX INNER INSERT INTERSECT
  INTERVAL INTO IS JOIN KEY LEFT LIKE LIMIT MATERIALIZE MATERIALIZED MERGE MERGES MODIFY NOT NULL OFFSET ON OPTIMIZE OR
  ORDER OUTER OVER PARTITION PARTS POPULATE PREWHERE PRIMARY PROJECTION QUALIFY QUERY REFRESH RENAME REPLACE RIGHT RUN
  SCHEDULE SELECT SEMI SET SETTINGS SHOW START STOP SYNC SYSTEM TABLE TABLES THEN TO TOTALS TRUE TRUNCATE TTL UNION
  UPDATE USE USING VALUES VIEW WHEN WHERE WINDOW WITH`
  .trim()
  .split(/\s+/);

export const WORD = /[\p{L}_][\p{L}\p{N}_]*/u;

/** Without the anchor, each symbol would start a search of the rest of its line. */
const WORD_HERE = new RegExp(`^${WORD.source}`, WORD.flags);

const keywords = new Set(KEYWORDS);

/** What must come to end the string, quoted name or comment that is open. */
interface Open {
  until: string;
}

const language = StreamLanguage.define<Open>({
  startState: () => ({ until: '' }),
  languageData: { commentTokens: { line: '--' } },
  token(stream, open) {
    if (!open.until) {
      if (stream.match(/^(--|\/\/|#[ !]).*/)) return 'comment';
      if (stream.match('/*')) open.until = '*/';
      else open.until = stream.eat(/['"`]/) ?? '';
    }
    if (open.until) return continueOpen(stream, open);
    if (stream.match(/^\d[\w.]*/)) return 'number';
    if (stream.match(WORD_HERE)) {
      if (keywords.has(stream.current().toUpperCase())) return 'keyword';
      return /^\p{Lu}/u.test(stream.current()) ? 'typeName' : null;
    }
    stream.next();
    return null;
  },
});

export const clickHouseSql = [language, syntaxHighlighting(classHighlighter)];

function continueOpen(stream: StringStream, open: Open): string | null {
  const style = open.until === '*/' ? 'comment' : open.until === "'" ? 'string' : null;
  while (!stream.eol()) {
    if (stream.match(open.until)) {
      open.until = '';
      break;
    }
    if (stream.next() === '\\' && style !== 'comment') stream.next();
  }
  return style;
}
