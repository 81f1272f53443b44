// Finds the entries that a text names: a code in a log line, a body or an address, however it is spelled.
(() => {
  // How sure it is that a text is about an entry that it names.
  const NAMED_IN_PASSING = 0;
  const NAMED = 1;
  const UNDER_SIMILAR_KEY = 2;
  const UNDER_TYPE = 3;
  const UNDER_CODE = 4;
  const WHOLE_TEXT = 5;

  /** A word of an identifier in any case, or a number: `HEPH_IDEMP_409` and `hephIdemp409` have the same three. */
  const PIECE = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}]+|\p{N}+/gu;
  /** The same, and quicker, for the text that most catalogues have. */
  const ASCII_PIECE = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
  /** A terminal's colour, with its escape character as any log writes it, or lost. */
  const COLOUR = /(?:\x1b|\\(?:u001b|u\{1b\}|x1b|0?33|e)|\^\[|#033)\[[\d;]*m|\[[\d;]+m/gi;
  const KEY_AND_VALUE = /(code|type|error)["'\s]{0,9}(?:=>|[:=>(#])?["'\s]{0,9}(?=([^\s"',;&<{}]{1,999}))/gi;

  /** Without the escapes that logs, JSON and URLs put around a code. */
  function unescaped(text) {
    const character = (_, hex) => String.fromCharCode(parseInt(hex, 16));
    return text
      .replace(/(?:%(?:25)*[\da-f]{2})+/gi, percentDecoded)
      .replace(/\\+/g, "\\")
      .replace(COLOUR, " ")
      .replace(/\\u([\da-f]{4})/gi, character)
      .replace(/\\[nrt]/g, " ")
      .replace(/\\(["'/])/g, "$1")
      .replaceAll("&quot;", '"');
  }

  function percentDecoded(escapes) {
    const bytes = escapes
      .split("%")
      .slice(1)
      .map((hex) => parseInt(hex.slice(-2), 16));
    return new TextDecoder().decode(Uint8Array.from(bytes));
  }

  const isAscii = (text) => !/[^\0-\x7f]/.test(text);
  /** In lower case, without accents. */
  const folded = (text) => (isAscii(text) ? text : text.normalize("NFKD").replace(/\p{M}/gu, "")).toLowerCase();
  const piecesOf = (text) => (text.match(isAscii(text) ? ASCII_PIECE : PIECE) ?? []).map(folded);
  const keyOf = (name) => piecesOf(name).join("");

  /** The values that `text` has under keys such as `code`, by the index at which each ends. */
  function keyedValues(text) {
    const values = new Map();
    let depth = 0;
    let counted = 0;
    for (const match of text.matchAll(KEY_AND_VALUE)) {
      const [whole, key, value] = match;
      for (; counted < match.index; counted++) depth += { "{": 1, "}": -1 }[text[counted]] ?? 0;
      const before = text.slice(Math.max(0, match.index - 12), match.index);
      if (/(status|http|exit)[\W_]?$/i.test(before)) continue;
      const isOwnKey = !/[\w-]$/.test(before) || /(err|error|problem)[_-]?$/i.test(before);
      const certainty = { code: UNDER_CODE, type: UNDER_TYPE }[isOwnKey && key.toLowerCase()] ?? UNDER_SIMILAR_KEY;
      const end = match.index + whole.length + value.search(/[^\p{L}\p{N}]{0,8}$/u);
      if (certainty > (values.get(end)?.certainty ?? 0)) values.set(end, { certainty, depth });
    }
    return values;
  }

  /** Whether `written` could only be a name, where `not found`, `404` or a part of a serial number could be anything. */
  function standsOut(written, name, before, after) {
    if (/^\d+$/.test(written))
      return written.length > 3 && !/[\p{L}\d]$|\d[.:-]$/u.test(before) && !/^\p{L}|^[.:-]\d/u.test(after);
    if (written === name) return !/^\p{Lu}?\p{Ll}+$/u.test(name);
    const hasLettersAndDigits = /\p{L}/u.test(written) && /\d/.test(written);
    return /\s/.test(written)
      ? hasLettersAndDigits && keyOf(written) === keyOf(name)
      : hasLettersAndDigits || /\p{Ll}\p{Lu}|[_.]/u.test(written);
  }

  class NameIndex {
    #byKey = new Map();
    #longestKey = 0;

    add(entry) {
      for (const name of [entry.name, ...entry.otherNames]) {
        const key = keyOf(name);
        const bearers = this.#byKey.get(key) ?? [];
        if (!bearers.some((bearer) => bearer.entry === entry)) this.#byKey.set(key, [...bearers, { entry, name }]);
        this.#longestKey = Math.max(this.#longestKey, key.length);
      }
    }

    /** The entries that `text` is a name of, whatever its case and punctuation. */
    named(text) {
      return this.#bearers(keyOf(text), (name) => name === text.trim()).map(({ entry }) => entry);
    }

    /** The entries that `text` is about, the likeliest first. */
    within(text) {
      const mentions = this.named(text).map((entry) => ({ entry, certainty: WHOLE_TEXT, depth: 0 }));
      const keyed = keyedValues(text);
      for (const { entry, name, start, end } of this.#mentions(text)) {
        const written = text.slice(start, end);
        const isClear = standsOut(written, name, text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2));
        const { certainty, depth } = keyed.get(end) ?? { certainty: isClear ? NAMED : NAMED_IN_PASSING, depth: 0 };
        // A number of three digits after `error` is more often a status than a code.
        const isStatus = certainty === UNDER_SIMILAR_KEY && /^\d{3}$/.test(written);
        if (entry.identifiesMessage && certainty > NAMED_IN_PASSING && !isStatus)
          mentions.push({ entry, certainty, depth });
      }
      // The code of a nested cause comes after that of the problem that holds it.
      const rank = ({ certainty, depth }) =>
        certainty === WHOLE_TEXT ? Infinity : certainty >= UNDER_TYPE ? 1000 - depth * 10 + certainty : certainty;
      return [...new Set(mentions.sort((a, b) => rank(b) - rank(a)).map(({ entry }) => entry))];
    }

    /** The longest name that starts at each piece of `text`, none overlapping. */
    *#mentions(text) {
      const pieces = [...text.matchAll(PIECE)].map((it) => ({
        key: folded(it[0]),
        start: it.index,
        end: it.index + it[0].length,
      }));
      for (let first = 0; first < pieces.length; first++) {
        let longest;
        for (let last = first, key = ""; last < pieces.length && key.length < this.#longestKey; last++) {
          if (last > first && /["',;={}]/.test(text.slice(pieces[last - 1].end, pieces[last].start))) break;
          key += pieces[last].key;
          if (this.#byKey.has(key) && !this.#joinsNumbers(key, pieces.slice(first, last + 1))) longest = { key, last };
        }
        if (!longest) continue;
        const [start, end] = [pieces[first].start, pieces[longest.last].end];
        for (const bearer of this.#bearers(longest.key, (name) => text.endsWith(name, end)))
          yield { ...bearer, start, end };
        first = longest.last;
      }
    }

    /** The time `10:00:1` and the address `10.0.0.1` are not the code 10001. */
    #joinsNumbers(key, pieces) {
      const spelled = pieces.map((piece) => piece.key).join();
      return /\d,\d/.test(spelled) && !this.#byKey.get(key).some(({ name }) => piecesOf(name).join() === spelled);
    }

    /** Where names differ only in case or punctuation, the one that is written exactly stands alone. */
    #bearers(key, isWritten) {
      const bearers = this.#byKey.get(key) ?? [];
      const exact = bearers.filter(({ name }) => isWritten(name));
      return exact.length > 0 ? exact : bearers;
    }
  }

  Object.assign(window.catalogueSearch, { NameIndex, piecesOf, unescaped });
})();
