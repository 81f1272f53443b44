// Ranks entries by the words of a query. Words may be unfinished, misspelled, or in no entry at all.
(() => {
  const { piecesOf } = window.catalogueSearch;
  const MOST_WORDS = 32;

  // What a word counts for, by where an entry has it.
  const IN_TITLE = 3;
  const IN_NAME = 2.75;
  const IN_SUMMARY = 1.25;
  const IN_PROSE = 0.75;

  // And by how nearly it was typed.
  const SAME_STEM = 0.85;
  const START = 0.7;
  const MISSPELLED = 0.6;
  const OPPOSITE = 0.6;
  const INSIDE = 0.35;
  const NEARBY_NUMBER = 0.3;

  /** The words of a question, and those that any log line or body has. They count only in a title. */
  const FILLER = new Set(
    `a an and are as at be by can do does for from get getting got has have how i if in is it me mean means my of on or s
    the this to was we what when which why with code codes detail err error errors event exception http https info instance
    level message msg problem status title type warn warning`.split(/\s+/),
  );

  const isNumber = (word) => /^\d/.test(word);
  const stemOf = (word) =>
    word.length < 4
      ? word
      : word.replace(/i(es|ed)$/, "y").replace(/(?<=...)(ations?|at(e[ds]?|ing)|ions?|ing|ed|es|e|y|(?<!s)s)$/, "");

  /** A bit for each letter in `word`. A slip brings in one new letter at most, so this rules most words out quickly. */
  function lettersOf(word) {
    let letters = 0;
    for (let at = 0; at < word.length; at++) letters |= 1 << (word.charCodeAt(at) % 32);
    return letters;
  }

  function countBits(bits) {
    let count = 0;
    for (; bits !== 0; bits &= bits - 1) count++;
    return count;
  }

  /** Whether `allowed` slips turn the rest of `a` into the rest of `b`. A slip adds, drops, changes or swaps letters. */
  function isNear(a, b, allowed, i = 0, j = 0) {
    while (i < a.length && a[i] === b[j]) (i++, j++);
    if (Math.abs(a.length - i - (b.length - j)) > allowed) return false;
    if (i === a.length || j === b.length) return true;
    if (allowed === 0) return false;
    const left = allowed - 1;
    if (a[i] === b[j + 1] && a[i + 1] === b[j] && isNear(a, b, left, i + 2, j + 2)) return true;
    return isNear(a, b, left, i + 1, j + 1) || isNear(a, b, left, i + 1, j) || isNear(a, b, left, i, j + 1);
  }

  class WordIndex {
    #titleLengths = [];
    /** Each word or number, with the index of every entry that has it and what it counts for there. */
    #known = new Map();
    #words = [];
    #numbers = [];
    #readings = new Map();

    add(entry) {
      const index = this.#titleLengths.length;
      this.#titleLengths.push(this.#note(index, entry.title, IN_TITLE));
      this.#note(index, `${entry.name} ${entry.badge}`, IN_NAME);
      this.#note(index, `${entry.summary} ${entry.caution ?? ""} ${entry.otherNames.join(" ")}`, IN_SUMMARY);
      this.#note(index, entry.more, IN_PROSE);
    }

    /** Gives the number of words that are new to the entry. */
    #note(index, text, weight) {
      let added = 0;
      for (const word of piecesOf(text)) {
        let known = this.#known.get(word);
        if (!known) {
          const stem = stemOf(word);
          known = { word, stem, letters: lettersOf(word + stem), entries: [], weights: [] };
          this.#known.set(word, known);
          (isNumber(word) ? this.#numbers : this.#words).push(known);
        }
        if (known.entries.at(-1) === index) continue;
        known.entries.push(index);
        known.weights.push(weight);
        added++;
      }
      return added;
    }

    /** For each entry in the order of adding, its score and whether it `hasEveryWord`. Also the words that `matched`. */
    find(text) {
      const terms = this.#termsOf(text);
      const tally = new Tally(this.#titleLengths.length);
      for (const term of terms) tally.count(term);
      const meant = terms.filter((term) => !term.isFiller);
      return {
        scores: tally.scores(this.#titleLengths),
        hasEveryWord: (index) => tally.wordsMatched[index] === meant.length,
        matched: (word) => meant.some(({ readings }) => readings.has(this.#known.get(word))),
      };
    }

    /** For each word of `text`, its `readings`: the known words that it may stand for, each with its nearness. */
    #termsOf(text) {
      const typed = this.#wordsOf(text);
      const isOnlyFiller = typed.every((word) => FILLER.has(word));
      return typed.map((word, at) => {
        const isFiller = FILLER.has(word) && !isOnlyFiller;
        // Only the last number may be unfinished or mistyped. Those before it are times, ids and the like.
        const isAsTyped = isFiller || (isNumber(word) && at < typed.length - 1);
        const exact = this.#known.has(word) ? [[this.#known.get(word), 1]] : [];
        return { isFiller, readings: isAsTyped ? new Map(exact) : this.#readingsOf(word) };
      });
    }

    /** `timed out` is read as `timeout`, and `ratelimit` as `rate limit`, where that is how the entries have them. */
    #wordsOf(text) {
      const pieces = piecesOf(text);
      const words = new Set();
      for (let at = 0; at < pieces.length && words.size < MOST_WORDS; at++) {
        const word = pieces[at];
        const joined = [word, word.replace(/[ds]$/, "")].map((start) => start + (pieces[at + 1] ?? " "));
        const compound = word.length > 2 && joined.find((it) => /^\D{6,}$/.test(it) && this.#known.has(it));
        if (compound) at++;
        for (const part of compound ? [compound] : this.#parts(word)) words.add(part);
      }
      return [...words];
    }

    #parts(word) {
      if (word.length < 6 || isNumber(word) || this.#readingsOf(word).size > 0) return [word];
      for (let cut = 3; cut <= Math.min(word.length - 3, 20); cut++) {
        const parts = [word.slice(0, cut), word.slice(cut)];
        if (parts.every((part) => this.#known.has(part))) return parts;
      }
      return [word];
    }

    /** A keystroke changes one word, so the readings of the others are kept. */
    #readingsOf(typed) {
      if (!this.#readings.has(typed))
        this.#readings.set(typed, isNumber(typed) ? this.#readNumber(typed) : this.#readWord(typed));
      return this.#readings.get(typed);
    }

    #readNumber(typed) {
      const mayBeMistyped = typed.length >= 3 && !this.#known.has(typed);
      const readings = new Map();
      for (const known of this.#numbers) {
        const { word } = known;
        if (word.startsWith(typed)) readings.set(known, word === typed ? 1 : START);
        else if (mayBeMistyped && word.length === typed.length && isNear(typed, word, 1))
          readings.set(known, NEARBY_NUMBER);
      }
      return readings;
    }

    #readWord(typed) {
      const isKnown = this.#known.has(typed);
      const stem = stemOf(typed);
      const letters = lettersOf(stem);
      const slips = isKnown || typed.length < 4 ? 0 : typed.length < 8 ? 1 : 2;
      const mayBeInside = !isKnown && (typed.length > 3 || /\p{Lo}/u.test(typed));
      const nearness = (known) => {
        const { word } = known;
        if (word === typed) return 1;
        if (known.stem === stem) return SAME_STEM;
        if (word.startsWith(typed)) return START;
        if (slips > 0 && isNear(typed, word, slips)) return isNear(typed, word, 1) ? MISSPELLED : MISSPELLED / 2;
        // A long word may be both misspelled and unfinished.
        if (slips > 0 && typed.length > 5 && isNear(typed, word.slice(0, typed.length), 1)) return MISSPELLED * START;
        return mayBeInside && word.includes(typed) ? INSIDE : 0;
      };
      // A hint asks for `valid` credentials where its reader thinks of `invalid` ones.
      const opposite = this.#known.get(typed.match(/^(?:in|un)(.{5,})/)?.[1]);
      const readings = new Map(opposite ? [[opposite, OPPOSITE]] : []);
      for (const known of this.#words) {
        const value = countBits(letters & ~known.letters) > slips ? 0 : nearness(known);
        if (value > 0) readings.set(known, value);
      }
      return readings;
    }
  }

  /** What the words of one query add up to, in arrays with a place for each entry. */
  class Tally {
    #rarityTyped = 0;

    constructor(size) {
      this.points = new Float32Array(size);
      this.rarityMatched = new Float32Array(size);
      this.wordsMatched = new Uint8Array(size);
      this.titleMatched = new Float32Array(size);
      // These are for one word at a time, of which an entry may have several readings.
      this.best = new Float32Array(size);
      this.inTitle = new Float32Array(size);
      this.found = new Uint32Array(size);
    }

    count({ readings, isFiller }) {
      const { best, inTitle, found } = this;
      let foundCount = 0;
      for (const [{ entries, weights }, nearness] of readings) {
        for (let at = 0; at < entries.length; at++) {
          const index = entries[at];
          if (best[index] === 0) found[foundCount++] = index;
          best[index] = Math.max(best[index], weights[at] * nearness);
          if (weights[at] === IN_TITLE) inTitle[index] = Math.max(inTitle[index], nearness);
        }
      }
      const rarity = isFiller || foundCount === 0 ? 0 : Math.log(2 + found.length / foundCount);
      this.#rarityTyped += rarity;
      for (let at = 0; at < foundCount; at++) {
        const index = found[at];
        this.points[index] += best[index] * rarity;
        this.rarityMatched[index] += rarity;
        this.wordsMatched[index] += isFiller ? 0 : 1;
        this.titleMatched[index] += inTitle[index];
        best[index] = inTitle[index] = 0;
      }
    }

    /** An entry gains by having most of the query, and by the query having most of its title. */
    scores(titleLengths) {
      const scores = new Float32Array(this.points.length);
      for (let index = 0; index < scores.length; index++) {
        if (this.points[index] === 0) continue;
        const ofQuery = this.rarityMatched[index] / this.#rarityTyped;
        const ofTitle = Math.min(1, this.titleMatched[index] / (titleLengths[index] || 1));
        scores[index] = this.points[index] * ofQuery * ofQuery * (1 + ofTitle * ofTitle);
      }
      return scores;
    }
  }

  Object.assign(window.catalogueSearch, { WordIndex });
})();
