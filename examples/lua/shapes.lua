local numbers = require("numbers")
return {area = function(side) return numbers.square(side) end}
