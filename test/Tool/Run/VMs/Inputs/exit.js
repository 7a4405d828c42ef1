// Exits while the compiler's thread has work to do.
for (let i = 0; i < 8; i++) {
  const steps = `x = (x * 31 + ${i}) % 1009;`.repeat(200);
  const work = new Function("x", `${steps} return x;`);
  for (let round = 0; round < 1000; round++)
    work(round);
}
process.exit(4);
