// The panel at the bottom, which explains the current step, or in practice asks about it.

function heading(title, aside) {
  return element("h3", title, element("small", aside));
}

function fact(style, caption, value, detail) {
  return element("div.fact" + style, element("small", caption), element("code", value), element("small", detail));
}

function result(caption, address, detail) {
  return fact(".result", caption, isAsking() ? "?" : hex(address), detail);
}

function startLesson() {
  const key = name => element("kbd", name);
  return [
    heading(`${counted(link.files.length, "object file")}, one ${link.shared ? "library" : "program"}`),
    element("p", "Each file was assembled alone. The assembler could not know where anything would end up, so it counted " +
                 "from 0 and left a hole, with a relocation record, wherever an address belongs."),
    element("div.chain",
            leadTo(link.pieces[0], fact("", "1  Place", counted(link.pieces.length, "section"), "Lay them end to end.")),
            leadTo(link.symbols[0], fact(".symbol", "2  Resolve", counted(link.symbols.length, "symbol"), "Give each name one address.")),
            leadTo(link.patches[0], fact(".hole", "3  Patch", counted(link.patches.length, "hole"), "Fill in the addresses."))),
    element("p", key("\u2192"), " and ", key("\u2190"), " step, ", key("1"), " ", key("2"), " ", key("3"), " jump, and ",
            key("P"), " hides the results so that you can work them out. Click any hole or name to go to it."),
  ];
}

function placeLesson(piece) {
  const previous = link.narrowed ? undefined : piece.section.pieces[piece.section.pieces.indexOf(piece) - 1];
  const before = previous
    ? fact("", `After ${previous.name} of ${previous.file.name}`, `${hex(previous.address)} + ${hex(previous.size, 1)}`,
           `its address, plus its ${counted(previous.size, "byte")}`)
    : fact("", `${piece.section.name} starts at`, hex(piece.section.address),
           piece.section.fixed ? "as the source asks" : "by the memory map");
  return [
    heading(`Place ${piece.name} of ${piece.file.name}`, "sections of the same kind are laid end to end"),
    element("div.chain", before,
            fact(".hole", "This piece", counted(piece.size, "byte"), `it must start at a multiple of ${piece.align}`),
            result("It goes at", piece.address, `in ${piece.section.name}`)),
    piece.file.reason && element("p", `${piece.file.name} is in the link because ${piece.file.reason}.`),
    element("p", piece.patches.length ? `Its ${counted(piece.patches.length, "hole")} will be filled in step 3.`
                                      : "It is copied as it is."),
  ];
}

function resolveLesson(symbol) {
  const {piece, users, patches} = symbol;
  const names = users.slice(0, 8).map(user => user.name).join(", ") + (users.length > 8 ? ` and ${users.length - 8} more` : "");
  const facts = piece ? [
    fact("", `${piece.name} of ${piece.file.name} is at`, hex(piece.address), "from step 1"),
    fact(".symbol", `${symbol.name} is at offset`, hex((symbol.address - piece.address) >>> 0, 1), "from the object's symbol table"),
    result("So its address is", symbol.address, symbol.global ? "for every file" : "for this file only"),
  ] : [fact(".symbol", symbol.name, symbol.address === undefined ? "no address" : hex(symbol.address), symbol.origin)];
  return [
    heading(`Resolve ${symbol.name}`, symbol.origin),
    element("div.chain", facts),
    symbol.file?.reason && element("p", `${symbol.file.name} is in the link because ${symbol.file.reason}.`),
    element("p", patches.length ? `${counted(patches.length, "hole")} in ${names} will need it. ` : "No hole needs it.",
            patches.length && leadTo(patches[0], element("button.chip", "Go to the first"))),
  ];
}

function bitRow(caption, patch, word, text) {
  const known = word !== undefined;
  const bits = Array.from({length: 32}, (_, index) => {
    const bit = 1 << (31 - index);
    const inField = patch.mask & bit;
    return element("i" + when(inField, "field") + when(known && (word ^ patch.old) & bit, "changed"),
                   inField && !known ? "?" : (word ?? patch.old) & bit ? "1" : "0");
  });
  return [element("small", caption), element("span.word." + caption, bits),
          element("b", known ? hex(word) : ""), element("span", known ? text : "")];
}

// The letters of the formula, with their values.
function givens(patch) {
  const signed = value => (value | 0) < 0 ? "-" + hex(-(value | 0), 1) : hex(value, 1);
  return (patch.formula.match(/\b(S|A|P|GP|G|T)\b/g) ?? []).flatMap(letter => [
    element("span", letter), element("span", "= " + (letter === "A" ? signed(patch.A) : hex(patch[letter])))]);
}

function working(patch) {
  const line = (sign, ...value) => [element("span", sign), element("span", value)];
  const width = Math.ceil((32 - Math.clz32(patch.mask)) / 4);
  const rest = isAsking() ? givens(patch) : [
    ...line("=", patch.arithmetic ?? "? (S is not known)"),
    ...(patch.new === undefined ? [] : line("=", element("b", hex(patch.field, width)))),
  ];
  return element("div.working", element("div.sum", line("", patch.formula), rest),
                 element("div.bits", bitRow("before", patch, patch.old, patch.before),
                         bitRow("after", patch, isAsking() ? undefined : patch.new, patch.after)));
}

function patchLesson(patch) {
  const {symbol, piece} = patch;
  const bySection = !symbol.global && patch.record !== symbol.name;
  return [
    heading(`Patch ${hex(patch.P)}`, link.types[patch.type]),
    element("div.chain",
            fact("", "Source", patch.source || "(no source line)", patch.line ? `${patch.path}, line ${patch.line}` : patch.path),
            fact(".hole", "Relocation record", `${patch.type} ${patch.record}`,
                 `at offset ${hex(patch.offset, 1)} of ${piece.name} in ${piece.file.name}`),
            leadTo(symbol, fact(".symbol", bySection ? `Symbol, reached as ${patch.record} + A` : "Symbol",
                                `${symbol.name} = ${symbol.address === undefined ? "?" : hex(symbol.address)}`, symbol.origin))),
    working(patch),
    ...(isAsking() ? [] : patch.notes.map(note => element("p.note", note + "."))),
    patch.problem && element("p.problem", `Error: ${patch.problem}.`),
  ];
}

function endLesson() {
  const filled = link.patches.filter(patch => patch.new !== undefined).length;
  const failed = link.patches.filter(patch => patch.problem);
  const left = link.patches.length - filled - failed.length;
  const right = [...state.solved.values()].filter(atOnce => atOnce).length;
  return [
    heading(link.failure ? "The link failed" : "Linked"),
    element("div.chain", fact(".result", "Filled", counted(filled, "hole"), "by mld"),
            left && fact(".hole", "Left", counted(left, "hole"), "for the loader, which knows where the libraries are"),
            failed.length && leadTo(failed[0], fact(".hole", "Impossible", counted(failed.length, "hole"), "click to see the first"))),
    element("p", link.failure ? "No program was written." : link.entry),
    state.solved.size && element("p.right", `Practice: ${right} of ${state.solved.size} right at the first try.`),
  ];
}

function quiz(step) {
  if (!isAsking()) {
    return state.justSolved && element("p.right", "\u2713 Correct.");
  }
  const input = Object.assign(element("input"), {id: "answer", placeholder: "hexadecimal", autocomplete: "off", spellcheck: false});
  const question = step.kind === "patch" ? "What does the whole word become?" : "What is its address?";
  return Object.assign(element("form.quiz", element("label", question + " ", input),
                               Object.assign(element("button", "Check"), {type: "submit"}),
                               Object.assign(element("button", "Show me"), {type: "button", id: "reveal"}),
                               Object.assign(element("span.wrong"), {id: "verdict"})), {id: "quiz"});
}

// Recognises the usual slips.
function hintFor({kind, item}, value) {
  if (Number.isNaN(value)) return "Write it in hexadecimal, such as 0x00400010.";
  if (kind === "place") return `Not yet. Find the first free address, and round it up to a multiple of ${item.align}.`;
  if (kind === "resolve") return "Not yet. Add the offset to the address of its section.";
  if (value === item.field) return "That is the right field. Now put it into the word.";
  if ((value ^ item.old) & ~item.mask) return "Not yet. The bits outside the hole do not change.";
  if (item.formula.includes("0x8000) >> 16") && value === item.new - 1) return "Nearly. Add 0x8000 before you shift.";
  return "Not yet. Put the numbers into the formula.";
}

function lesson() {
  const step = steps[state.step];
  const teach = {start: startLesson, place: placeLesson, resolve: resolveLesson, patch: patchLesson, end: endLesson};
  return [...teach[step.kind](step.item), quiz(step)].filter(node => node);
}
