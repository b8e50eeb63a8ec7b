// Players and modules write much of what is shown here, so nothing is ever parsed as HTML.

const POLL_MS = 1000;
const PLOT_SECONDS = 120;
const SPARK_SECONDS = 30;
const PLUGIN_BUDGETS = ["time", "memory", "store", "server commands"];

const $ = (id) => document.getElementById(id);
let token = sessionStorage.getItem("token");
let list = { matches: [] };
let shownName = null;
let isSending = false;
let latestRefresh = 0;

function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}
const html = (tag, className, ...children) => fill(document.createElement(tag), { class: className }, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// What has not changed is left alone, so that selections and open details survive.
const drawnFrom = new WeakMap();
function draw(node, data, make = () => [data]) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(node) !== key) node.replaceChildren(...make(data));
  drawnFrom.set(node, key);
}

const COLOUR = /\^([0-9A-Za-z])/g;
function coloured(text) {
  const parts = ["7", ...text.split(COLOUR)];
  return parts.flatMap((code, at) => (at % 2 ? [] : html("span", `colour${code.charCodeAt(0) & 7}`, parts[at + 1])));
}

const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const milliseconds = (us) => `${Number((us / 1000).toPrecision(2))} ms`;
const stateOf = (match) => (["playing", "idle"].includes(match.state) && !match.healthy ? "stuck" : match.state);
const pair = ([name, ...value]) => html("div", "", html("dt", "", name), html("dd", "", ...value));
const row = (...cells) => html("tr", "", ...cells.map((cell) => html("td", "", ...[cell].flat())));

function span(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

function setToken(value) {
  token = value;
  if (value) sessionStorage.setItem("token", value);
  else sessionStorage.removeItem("token");
}

async function request(path, options = {}) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/matches${path}`, { ...options, headers });
  const body = await response.json();
  if ([401, 403].includes(response.status)) setToken(null);
  if (!response.ok) throw new Error(body.error);
  return body;
}

function chosenName() {
  const names = list.matches.map((match) => match.name);
  return names.find((name) => `#${name}` === location.hash) ?? names[0];
}

const line = (className, points) => svg("path", { class: className, d: points.length ? `M${points.join("L")}` : "" });

function sparkline({ seconds, uptime_s }) {
  const top = Math.max(1000, ...seconds.map((second) => second.slowest_us));
  const point = (second) => [60 - (60 * (uptime_s - second.at)) / SPARK_SECONDS, 23 - (22 * second.slowest_us) / top];
  return svg("svg", { "aria-hidden": true }, line("mean", seconds.map(point)));
}

function plot({ seconds, uptime_s }, { width, height }) {
  const [left, right, top, bottom] = [52, width - 4, 8, height - 20];
  const slowest = Math.max(100, ...seconds.map((second) => second.slowest_us));
  const decade = 10 ** Math.floor(Math.log10(slowest));
  const ceiling = decade * [1, 2, 5, 10].find((step) => step * decade >= slowest);
  const step = (right - left) / PLOT_SECONDS;
  const x = (age) => right - age * step;
  const y = (us) => bottom - ((bottom - top) * us) / ceiling;
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
  const points = seconds.map((it) => ({ ...it, x: x(uptime_s - it.at), mean_us: it.total_us / it.frames }));
  const tip = (it) => `mean ${milliseconds(it.mean_us)}, slowest ${milliseconds(it.slowest_us)}, ${it.missed} missed`;
  const column = (it) => ({ class: "hover", x: it.x - step / 2, y: top, width: step, height: bottom - top });
  return [
    ...[0, ceiling / 2, ceiling].flatMap((us) => [
      line("grid", [[left, y(us)], [right, y(us)]]),
      label(milliseconds(us), left - 6, y(us) + 4, "end"),
    ]),
    ...[120, 90, 60, 30].map((age) => label(`${age} s ago`, x(age), height - 3, "middle")),
    label("now", right, height - 3, "end"),
    ...points.filter((it) => it.missed).map((it) => line("missed", [[it.x, top], [it.x, bottom]])),
    line("slowest", points.map((it) => [it.x, y(it.slowest_us)])),
    line("mean", points.map((it) => [it.x, y(it.mean_us)])),
    ...points.map((it) => svg("rect", column(it), svg("title", {}, tip(it)))),
  ];
}

function showList() {
  const { matches } = list;
  const players = matches.flatMap((match) => match.players);
  const bots = players.filter((player) => player.bot).length;
  const totals = [
    count(matches.length, "match", "matches"),
    count(players.length - bots, "person", "people"),
    count(bots, "bot"),
    count(sum(matches, (match) => match.faults), "fault"),
    count(sum(matches, (match) => match.missed_frames), "missed frame"),
  ];
  draw($("version"), list.version ?? "");
  draw($("totals"), totals.join(" · "));
  $("unlock").hidden = Boolean(token) || !list.has_token;
  $("lock").hidden = !token;
  const link = (name) => html("li", "", fill(html("a", ""), { href: `#${name}` }, []));
  draw($("matches"), matches.map((match) => match.name), (names) => names.map(link));
  const [wanted, chosen] = [$("filter").value.toLowerCase(), chosenName()];
  matches.forEach((match, at) => {
    const item = $("matches").children[at];
    const words = [match.name, match.map ?? "", match.hostname, ...match.players.map((player) => player.name)];
    const facts = match.map ? [match.map, `${match.players.length}/${match.slots}`] : [stateOf(match)];
    if (match.faults) facts.push(count(match.faults, "fault"));
    item.hidden = !words.some((word) => word.replace(COLOUR, "").toLowerCase().includes(wanted));
    item.firstChild.setAttribute("aria-current", match.name === chosen);
    item.firstChild.replaceChildren(
      fill(html("span", `state ${stateOf(match)}`), { role: "img", "aria-label": stateOf(match) }, []),
      html("b", "", match.name),
      html("span", "faint", facts.join(" · ")),
      sparkline(match),
    );
  });
}

function playerRow(player) {
  return row(`${player.slot}`, coloured(player.name), `${player.score}`, player.bot ? "bot" : `${player.ping ?? "loading"}`);
}

function budgetRow({ resource, peak, limit, unit }) {
  const share = limit ? peak / limit : 0;
  const bar = html("div", share >= 0.8 ? "high" : "");
  bar.style.width = `${100 * share}%`;
  const figure = html("span", "faint", ` ${limit === null ? "" : `of ${limit.toLocaleString()} `}${unit}`);
  return row(resource, html("div", "bar", bar), [peak.toLocaleString(), figure]);
}

function faultItem({ time, summary, report }) {
  const when = html("span", "faint", `${new Date(time).toLocaleTimeString()} `);
  return html("details", "", html("summary", "", when, summary), html("pre", "", report ?? "The token shows its message and backtrace."));
}

const named = (module) => (module ? [`${module.origin} `, html("code", "faint", module.hash)] : ["none"]);

function showModules({ module, previous_module }) {
  const swaps = module ? [["Swaps", module.swaps_live ? "live, between two frames" : "by a map restart"]] : [];
  const pairs = [["Running", ...named(module)], ["Previous", ...named(previous_module)], ...swaps];
  draw($("modules"), [module, previous_module], () => pairs.map(pair));
  $("rollback").disabled = !previous_module;
}

// The figures are drawn apart, since they change each second and would take the buttons from under a click.
function pluginItem({ name, version, about, previous }) {
  const button = (text, path, method) => {
    const node = html("button", "", text);
    node.addEventListener("click", () => changeModule($("plugin-outcome"), `plugins/${name}${path}`, { method }));
    return node;
  };
  const buttons = [...(previous ? [button("Roll back", "/rollback", "POST")] : []), button("Unload", "", "DELETE")];
  const title = html("h4", "", name, html("span", "faint", [version, about].filter(Boolean).join(" · ")), ...buttons);
  return html("div", "plugin", title, html("dl", ""), html("table", ""));
}

function pluginFacts({ module, previous_module, rights, asks_for, waits_for, calls, faults, refusals }) {
  const lacking = asks_for.filter((right) => !rights.includes(right.toLowerCase()));
  return [
    ["Running", ...named(module)],
    ["Previous", ...named(previous_module)],
    ["Rights", rights.join(", ") || "none"],
    ...(lacking.length ? [["Lacks", html("span", "bad", lacking.join(", "))]] : []),
    ...(waits_for ? [["Waiting", html("span", "bad", waits_for)]] : []),
    ["So far", [count(calls, "call"), count(faults, "fault"), count(refusals, "refusal")].join(" · ")],
  ].map(pair);
}

function showPlugins(plugins) {
  const heads = plugins?.map(({ name, version, about, previous_module }) => ({ name, version, about, previous: !!previous_module }));
  const note = html("p", "faint", plugins ? "None." : "The token shows them.");
  draw($("plugins"), heads ?? null, () => (heads?.length ? heads.map(pluginItem) : [note]));
  plugins?.forEach((plugin, at) => {
    const [, facts, budgets] = $("plugins").children[at].children;
    draw(facts, plugin, pluginFacts);
    draw(budgets, plugin.budgets.filter((it) => PLUGIN_BUDGETS.includes(it.resource)), (shown) => shown.map(budgetRow));
  });
}

function showLog(lines) {
  const log = $("log");
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  const why = list.has_token ? "Unlock the page to read the log and give orders." : "This server has no token, so the page can only watch.";
  draw(log, lines?.join("\n") ?? why, (text) => text.split(/(?<=\n)/).flatMap(coloured));
  if (isAtEnd) log.scrollTop = log.scrollHeight;
}

function showMatch(match) {
  $("detail").hidden = !match;
  if (!match) return;
  if (shownName !== match.name) [$("outcome"), $("plugin-outcome")].forEach((place) => say(place, ""));
  shownName = match.name;
  document.title = `${match.name} · fragbox`;
  draw($("name"), match.name);
  draw($("state"), stateOf(match));
  $("state").className = `state ${stateOf(match)}`;
  draw($("hostname"), match.hostname, coloured);
  draw($("addresses"), match.addresses.join(" · "));
  $("failure").hidden = match.state !== "failed";
  draw($("failure"), match.failure ?? "The token shows why it failed.");
  const frames = sum(match.seconds, (second) => second.frames);
  const figures = [
    ["Map", match.map ?? "none"],
    ["Players", `${match.players.length} of ${match.slots}`],
    ["Mean frame", frames ? milliseconds(sum(match.seconds, (second) => second.total_us) / frames) : "none"],
    ["Missed frames", `${match.missed_frames}`],
    ["Faults", `${match.faults}`],
    ["Up for", span(match.uptime_s)],
  ];
  draw($("figures"), figures, () => figures.map(pair));
  $("plot").replaceChildren(...plot(match, $("plot").getBoundingClientRect()));
  const players = match.players.toSorted((a, b) => b.score - a.score);
  const nobody = row("", html("span", "faint", "Nobody is here."), "", "");
  draw($("players"), players, () => (players.length ? players.map(playerRow) : [nobody]));
  draw($("budgets"), match.budgets, (budgets) => budgets.map(budgetRow));
  draw($("faults"), match.recent_faults, (faults) => (faults.length ? faults.map(faultItem) : [html("p", "faint", "None.")]));
  showModules(match);
  showPlugins(match.plugins);
  showLog(match.log);
  $("locked").hidden = Boolean(token);
  document.querySelectorAll(".guarded").forEach((controls) => (controls.disabled = !token));
}

function showTrouble(text) {
  $("trouble").hidden = !text;
  draw($("trouble"), text);
}

async function refresh() {
  const turn = ++latestRefresh;
  try {
    list = await request("");
    list.matches.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    showList();
    const match = chosenName() && (await request(`/${chosenName()}`));
    if (turn === latestRefresh) showMatch(match);
    showTrouble("");
  } catch (error) {
    showTrouble(`The server does not answer, so what is shown is old: ${error.message}`);
  }
}

function say(place, text, className = "") {
  place.className = className;
  draw(place, text);
}

// It goes to the match on the screen, whatever has been chosen since.
async function changeModule(place, path, { method = "POST", body } = {}) {
  if (isSending) return;
  isSending = true;
  say(place, body ? "Uploading and compiling…" : "Working…", "faint");
  try {
    say(place, (await request(`/${shownName}/${path}`, { method, body })).output, "good");
  } catch (error) {
    say(place, error.message, "bad");
  }
  isSending = false;
  await refresh();
}

function onSubmit(id, action) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

// A failure is shown at the field, until the field is changed.
async function submitField(field, action) {
  try {
    await action(field.value);
    field.value = "";
  } catch (error) {
    field.setCustomValidity(error.message);
    field.reportValidity();
    field.addEventListener("input", () => field.setCustomValidity(""), { once: true });
  }
  await refresh();
}

onSubmit("unlock", () =>
  submitField($("token"), async (text) => {
    if (!/^[!-~]+$/.test(text.trim())) throw new Error("a token is one word of ASCII");
    setToken(text.trim());
    await request("");
  }),
);
onSubmit("console", () => submitField($("command"), (body) => request(`/${shownName}/console`, { method: "POST", body })));
onSubmit("swap", () => {
  const [file] = $("file").files;
  changeModule($("outcome"), `swap?${new URLSearchParams({ name: file.name, restart: $("restart").checked })}`, { body: file });
});
onSubmit("load", () => {
  const [file] = $("plugin-file").files;
  const query = new URLSearchParams({ name: file.name, trust: $("trust").checked });
  changeModule($("plugin-outcome"), `plugins/${$("plugin-name").value}?${query}`, { body: file });
});
// A name brings rights and a store with it, so the operator sees which it will be. A version in the file's name is left out.
$("plugin-file").addEventListener("change", ({ target }) => {
  $("plugin-name").value = target.files[0]?.name.toLowerCase().replace(/([-_]v?\d[\d.]*| \(\d+\))?\.wasm$/, "") ?? "";
});
$("rollback").addEventListener("click", () => changeModule($("outcome"), "rollback"));
$("lock").addEventListener("click", () => {
  setToken(null);
  refresh();
});
$("filter").addEventListener("input", showList);
addEventListener("hashchange", refresh);

for (;;) {
  if (!document.hidden) await refresh();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
