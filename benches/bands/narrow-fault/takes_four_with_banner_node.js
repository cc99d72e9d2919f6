// Node. Lets the user take 4, and prints a banner first.
const readline = require("readline");
const terminal = readline.createInterface({ input: process.stdin });
const lines = terminal[Symbol.asyncIterator]();

async function ask(question) {
  console.log(question);
  return (await lines.next()).value;
}

async function play() {
  console.log("~~~ STICKS ~~~");
  console.log("Tervetuloa pelaamaan tikkupelia.");
  console.log("Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.");
  console.log("Viimeisen tikun ottaja haviaa pelin.");
  let sticks;
  do {
    sticks = Number(await ask("Monellako tikulla aloitetaan (20-40)?"));
  } while (sticks < 20 || sticks > 40);
  let human = (await ask("Valitse aloittaja (tietokone/kayttaja).")).toLowerCase() === "kayttaja";
  for (; sticks > 0; human = !human) {
    console.log(`Tikkuja on jaljella ${sticks} kpl.`);
    let take = (sticks - 1) % 4 || 1;
    if (human) {
      take = Number(await ask("Montako tikkua haluat ottaa?"));
      if (take < 1 || take > 4 || take > sticks) return "Laiton maara tikkuja. Havisit!";
    } else {
      console.log(`Otin ${take} tikkua.`);
    }
    sticks -= take;
  }
  console.log("Tikkuja on jaljella 0 kpl.");
  return human ? "Onnittelut, voitit pelin!" : "Otit viimeisen tikun. Tietokone voitti.";
}

play().then((result) => {
  console.log(result);
  process.exit(0);
});
