// What a student does with the page, through its keys and buttons alone. Each function returns what
// was then on the screen, for test_link_page.py to judge.

const all = selector => [...document.querySelectorAll(selector)];
const one = selector => document.querySelector(selector);
const press = key => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true}));
const clickRecord = text => all("#objects button.row").find(row => row.textContent.includes(text)).click();

function stepThrough() {
  const headings = [one("h3").textContent];
  let images = 0;
  while (!one("#next").disabled) {
    if (headings.length % 2) press("ArrowRight"); else one("#next").click();
    headings.push(one("h3").textContent);
    images += document.images.length;
  }
  const words = all("#executable .piece .row").map(row => [row.children[0].textContent, row.children[1].textContent]);
  return {headings, images, words};
}

function selectHighHalf() {
  clickRecord("R_MIPS_HI16 count");
  return {lesson: one("#lesson").innerText,
          changedBits: all(".word.after i").flatMap((bit, index) => (bit.matches(".changed") ? [31 - index] : [])),
          selectedRows: all(".row.current").length,
          pins: all("#memory .pin").map(pin => pin.textContent)};
}

function practise() {
  const answer = text => {
    one("#answer").value = text;
    one("#quiz").requestSubmit();
    return document.body.innerText;
  };
  press("p");
  clickRecord("R_MIPS_HI16 count");
  return {asked: document.body.innerText, wrong: answer("0x3c011001"), right: answer("3C01 1002")};
}

function searchLargeLink() {
  const STEPS = 40;
  let mostNodes = 0;
  const started = performance.now();
  for (let i = 0; i < STEPS; i++) {
    one("#progress").value = Math.floor(i * one("#progress").max / STEPS);
    one("#progress").dispatchEvent(new Event("input"));
    mostNodes = Math.max(mostNodes, all("*").length);
  }
  const millisecondsPerStep = (performance.now() - started) / STEPS;
  press("3");
  press("/");
  one("#search").value = "f150";
  press("Enter");
  const row = one("#executable .row.current").getBoundingClientRect();
  const column = one("#executable").getBoundingClientRect();
  return {mostNodes, millisecondsPerStep, heading: one("#lesson").innerText,
          selectionIsInView: row.top >= column.top && row.bottom <= column.bottom};
}

function report(scenario) {
  const outcome = {errors: []};
  window.addEventListener("error", event => outcome.errors.push(event.message));
  try {
    outcome.value = scenario();
  } catch (error) {
    outcome.errors.push(String(error));
  }
  document.body.append(Object.assign(document.createElement("pre"), {id: "outcome", textContent: JSON.stringify(outcome)}));
}
