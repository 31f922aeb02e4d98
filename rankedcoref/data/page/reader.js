// Choosing an entity or a mention, and stepping. All that is shown is already in the markup.
// The lines are joined when this is embedded: end each statement with a semicolon, and give each comment a line.

// A click anywhere in the panel leaves the focus inside the result, where the keys are listened for.
const PANEL = `<div class="rc-panel" tabindex="-1"><div class="rc-tools">
  <button name="previous">‹ Previous</button><button name="next">Next ›</button><button name="to">Antecedent</button>
  <button name="close" aria-label="Close">✕</button></div><div class="rc-reason" role="status"></div></div>`;

// Call the action that a key has, if any. An action returns false to leave the key to the browser.
function onKeys(listener, actions) {
  listener.addEventListener("keydown", (event) => {
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (isModified || !actions[event.key] || actions[event.key](event.target) === false) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Each quotation is set apart, or one that is written from right to left would reorder the words round it.
const QUOTED = /(?<=“)([^“”]+)(?=”)/;
const isolated = (words) => words.split(QUOTED).map((part, n) => (n % 2 ? element("bdi", part) : part));

// One result. A row of its list stands for a group of mentions: an entity's, or those with one kind of error.
class Reader {
  group = [];
  marked = [];
  reasons = new Map();

  constructor(root) {
    root.classList.add("rc-live");
    root.insertAdjacentHTML("beforeend", PANEL);
    this.root = root;
    this.panel = root.lastElementChild;
    this.buttons = this.panel.getElementsByTagName("button");
    this.status = this.panel.querySelector(".rc-reason");
    this.text = root.querySelector(".rc-text");
    this.list = root.querySelector("ul");
    this.rows = [...this.list.children];
    this.mentions = [...this.text.querySelectorAll("[data-at]")];
    this.listenToText();
    this.listenToList();
    this.listenToSteps();
  }

  // The text is one tab stop. A reason is a title for readers with no script; here it belongs in the panel alone,
  // or a screen reader would meet one at every mention.
  listenToText() {
    const { text } = this;
    for (const part of text.querySelectorAll(".m")) {
      this.reasons.set(part, part.title);
      part.removeAttribute("title");
      part.tabIndex = -1;
    }
    Object.assign(text, { tabIndex: 0, role: "group", ariaLabel: "Text. Press Enter to choose a mention." });
    text.onclick = (event) => {
      const part = event.target.closest(".m");
      const isSelecting = !getSelection().isCollapsed && getSelection().containsNode(event.target, true);
      if (part && !isSelecting) this.choose(this.mentions[part.dataset.of] ?? part);
    };
    const begin = () => !this.current && this.choose(this.firstInView());
    onKeys(text, { Enter: begin, ArrowRight: begin });
  }

  // So is the list.
  listenToList() {
    const pick = (row) => this.rows.includes(row) && this.chooseRow(row);
    const move = (by) => (row) => {
      const shown = this.rows.filter((other) => !other.hidden);
      this.stopAt(shown[shown.indexOf(row) + by] ?? row).focus();
    };
    Object.assign(this.list, { tabIndex: -1, role: "listbox", ariaLabel: "Entities" });
    for (const row of this.rows) row.role = "option";
    this.stopAt(this.rows[0]);
    this.list.onclick = (event) => pick(event.target.closest("li"));
    onKeys(this.list, { Enter: pick, " ": pick, ArrowDown: move(1), ArrowUp: move(-1) });
  }

  // Until something is chosen, the keys that scroll are left to the browser.
  listenToSteps() {
    const { previous, next, to, close } = this.buttons;
    previous.onclick = () => this.step(-1);
    next.onclick = () => this.step(1);
    to.onclick = () => this.choose(this.linked("to"));
    close.onclick = () => this.close();
    const ifChosen = (action) => (target) => (this.current && !target.matches("input") ? action() : false);
    const neighbour = (by) => this.choose(this.mentions[this.mentions.indexOf(this.current) + by]);
    onKeys(this.root, {
      ArrowLeft: ifChosen(previous.onclick),
      ArrowRight: ifChosen(next.onclick),
      ArrowUp: ifChosen(() => neighbour(-1)),
      ArrowDown: ifChosen(() => neighbour(1)),
      Escape: ifChosen(close.onclick),
    });
  }

  // Make a row the one that Tab stops at.
  stopAt(row) {
    if (this.stop) this.stop.tabIndex = -1;
    row.tabIndex = 0;
    return (this.stop = row);
  }

  linked(kind) {
    return this.mentions[this.current.dataset[kind]];
  }

  firstInView() {
    return this.mentions[0];
  }

  startOfGroup() {
    return this.group[0];
  }

  groupOf(row) {
    return [...this.text.querySelectorAll("[data-at]." + row.dataset.group)];
  }

  chooseRow(row) {
    this.stopAt(row).focus();
    this.light(row, this.groupOf(row));
    this.show(this.startOfGroup());
  }

  choose(mention) {
    if (!mention) return;
    if (!this.group.includes(mention)) {
      const row = this.rows.findLast((row) => mention.classList.contains(row.dataset.group));
      this.light(row, row ? this.groupOf(row) : [mention]);
    }
    this.show(mention);
  }

  step(by) {
    this.show(this.group.at((this.group.indexOf(this.current) + by) % this.group.length));
  }

  light(row, group) {
    for (const mention of this.group) mention.classList.remove("rc-lit");
    for (const mention of group) mention.classList.add("rc-lit");
    if (this.row) this.row.ariaSelected = false;
    if (row) row.ariaSelected = true;
    this.root.classList.toggle("rc-chosen", group.length > 0);
    Object.assign(this, { row, group });
  }

  mark(roles) {
    for (const [role, part] of this.marked) part?.classList.remove(role);
    this.marked = Object.entries(roles);
    for (const [role, part] of this.marked) part?.classList.add(role);
  }

  show(mention) {
    this.current = mention;
    const antecedent = this.linked("to");
    this.mark({ "rc-current": mention, "rc-antecedent": antecedent, "rc-wanted": this.linked("key") });
    this.buttons.to.ariaDisabled = !antecedent;
    const isLater = this.mentions.indexOf(antecedent) > this.mentions.indexOf(mention);
    this.buttons.to.textContent = isLater ? "Later link" : "Antecedent";
    const name = this.row?.querySelector(".rc-name").textContent ?? "In no chain";
    const [place, count] = [this.group.indexOf(mention) + 1, this.group.length].map((n) => n.toLocaleString("en"));
    const heading = element("b", element("bdi", name), " · ", place, " of ", count);
    this.status.replaceChildren(heading, "\n", ...isolated(this.reasons.get(mention)));
    this.reveal();
  }

  reveal() {
    for (const part of [this.panel, this.current]) part.scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  close() {
    if (this.panel.contains(document.activeElement)) this.current.focus({ preventScroll: true });
    this.current = undefined;
    this.mark({});
    this.light(undefined, []);
    this.status.replaceChildren();
  }
}
