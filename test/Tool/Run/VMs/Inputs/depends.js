// Changes a constant that optimised code depends on, which V8 then discards.
const limits = {most: 1};
function clamp(value) {
  return Math.min(value, limits.most);
}

const values = new Array(20000).fill(2);
for (let i = 0; i < 30; i++)
  values.forEach(clamp);
limits.most = 2;
console.log("clamped", clamp(3));
