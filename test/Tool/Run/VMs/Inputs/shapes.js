// Gets optimised, and then deoptimised by an object of another shape.
function corners(shape) {
  return shape.corners + 1;
}

const square = {corners: 4};
const squares = new Array(20000).fill(square);
for (let i = 0; i < 30; i++)
  squares.forEach(corners);
console.log(corners({radius: 1, corners: 0}), process.title === "secret");
if (process.argv[2] === "kill")
  process.kill(process.pid, "SIGKILL");
process.exitCode = 3;
