// What a long result adds to reader.js: a search box, a map, a key's links, and scrolling to what is chosen.

const SEARCH = `<input type="search" placeholder="Find an entity" aria-label="Find an entity"><small aria-live="polite"></small>`;
const MAP = `<svg class="rc-map" viewBox="0 0 1000 10" preserveAspectRatio="none" aria-hidden="true">
  <title>Where the mentions fall, from the start of the text to its end</title><path/><path/></svg>`;
const HELP = `<small class="rc-help"><span class="rc-invitation">Choose an entity to follow it, or a mention to see why it is there.</span><span
  class="rc-keys">← → step · ↑ ↓ any mention · Esc close</span></small>`;
const IN_FILE = document.body.matches(".rc-file");
const PHONE = matchMedia("(width < 760px), (width < 1120px) and (height < 480px)");

const folded = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
const box = (part) => part.getBoundingClientRect();

// The map's path: a bar for each hundredth of the text that has some of the mentions, taller where it has more.
function bars(mentions) {
  const counts = Array(100).fill(0);
  for (const mention of mentions) counts[Math.floor(mention.dataset.at / 10)] += 1;
  const most = Math.max(...counts);
  const bar = (count, n) => (count ? "M" + (10 * n + 5) + " 10v-" + (2 + (8 * count) / most) : "");
  return counts.map(bar).join("");
}

class LongReader extends Reader {
  // The results in a file share the place of the panel.
  static last;

  constructor(root) {
    super(root);
    this.fold = root.querySelector("details");
    this.continuations = this.text.querySelectorAll("[data-of]");
    this.panel.insertAdjacentHTML("beforeend", HELP);
    this.addSearch();
    this.addMap();
    if (root.matches(".rc-keyed")) {
      this.buttons.to.insertAdjacentHTML("afterend", `<button name="key" title="What the key links it to">Key</button>`);
      this.buttons.key.onclick = () => this.choose(this.linked("key"));
    }
    if (PHONE.matches) this.fold.open = false;
  }

  // A row's title holds the entity's other names.
  addSearch() {
    this.list.insertAdjacentHTML("beforebegin", SEARCH);
    const input = this.fold.querySelector("input");
    const first = () => this.rows.find((row) => !row.hidden);
    const about = (row) => [...row.querySelectorAll(".rc-name, small")].map((part) => part.textContent);
    input.oninput = () => {
      this.names ??= this.rows.map((row) => folded([...about(row), row.title].join(" ")));
      const words = folded(input.value).split(/\s+/);
      const fits = this.names.map((names) => words.every((word) => names.includes(word)));
      this.rows.forEach((row, n) => row.toggleAttribute("hidden", !fits[n]));
      input.nextElementSibling.textContent = input.value && (fits.filter(Boolean).length || "None") + " found";
      this.list.scrollTop = 0;
      if (first()) this.stopAt(first());
    };
    onKeys(input, { Enter: () => first()?.click(), ArrowDown: () => first() && this.stopAt(first()).focus() });
  }

  // A click on the map goes to the nearest lit mention. Places are in thousandths of the text.
  addMap() {
    this.panel.firstElementChild.insertAdjacentHTML("beforeend", MAP);
    const map = this.panel.querySelector("svg");
    [this.bars, this.needle] = map.querySelectorAll("path");
    map.onclick = (event) => {
      const place = (1000 * (event.clientX - box(map).left)) / box(map).width;
      const distance = (mention) => Math.abs(mention.dataset.at - place);
      this.show(this.group.reduce((best, mention) => (distance(mention) < distance(best) ? mention : best)));
    };
  }

  // The text's parts are measured first: to measure a mention is to lay its part out.
  firstInView() {
    const [top] = this.clearing();
    const isBelow = (part) => box(part).bottom > top;
    const parts = [...this.text.children].filter(isBelow);
    const near = parts.slice(0, 20).flatMap((part) => [...part.querySelectorAll("[data-at]")]);
    return near.find(isBelow) ?? this.mentions.at(-1);
  }

  // The reader keeps their place, if one of the lit mentions is in view.
  startOfGroup() {
    const ahead = this.mentions.slice(this.mentions.indexOf(this.firstInView()));
    const next = ahead.find((mention) => mention.matches(".rc-lit"));
    const [top, bottom] = this.clearing();
    return next && top < box(next).bottom && box(next).top < bottom ? next : this.group[0];
  }

  // A phone has no room for the list, the mention and the panel together.
  foldAway() {
    if (!PHONE.matches || !this.fold.open) return;
    this.fold.open = false;
    this.text.focus({ preventScroll: true });
  }

  chooseRow(row) {
    this.foldAway();
    super.chooseRow(row);
  }

  light(row, group) {
    if (IN_FILE && group.length) {
      if (LongReader.last !== this) LongReader.last?.close();
      LongReader.last = this;
    }
    super.light(row, group);
    if (!group.length) return;
    this.bars.setAttribute("d", bars(group));
    this.bars.style.setProperty("--hue", getComputedStyle(row?.firstChild ?? group[0]).getPropertyValue("--hue"));
    if (row && !row.hidden && this.fold.open) {
      const [place, list] = [box(this.stopAt(row)), box(this.list)];
      if (place.top < list.top || place.bottom > list.bottom + 1) this.list.scrollTop += place.top - list.top;
    }
  }

  // A stretch's height is only a guess until it is laid out, so those round the chosen mention must be, before
  // we scroll to it. A mention that crosses another's end is written in parts, which are marked alike.
  mark(roles) {
    const stretch = this.current?.closest(".rc-stretch");
    super.mark({ ...roles, "rc-here": stretch, "rc-before": stretch?.previousElementSibling });
    for (const part of this.continuations) part.className = this.mentions[part.dataset.of].className;
  }

  show(mention) {
    this.foldAway();
    super.show(mention);
    this.needle.setAttribute("d", "M" + mention.dataset.at + " -1v12");
    if (this.buttons.key) this.buttons.key.ariaDisabled = !this.linked("key");
  }

  // The top and bottom of the space in which text can be seen.
  clearing() {
    if (!IN_FILE) return [box(this.text).top, box(this.text).bottom];
    const isPanelBelow = this.current && box(this.panel).left < box(this.text).right;
    return [PHONE.matches ? box(this.fold).height : 0, isPanelBelow ? box(this.panel).top : innerHeight];
  }

  reveal() {
    const [top, bottom] = this.clearing();
    const place = box(this.current);
    if (place.top < top + 2 || place.bottom > bottom - 6) {
      const above = Math.max(bottom - top - place.height, 0) / 2;
      (IN_FILE ? window : this.text).scrollBy({ top: place.top - top - above, behavior: "instant" });
    }
    if (!IN_FILE) super.reveal();
  }
}
