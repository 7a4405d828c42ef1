define internal i32 @twice(i32 %x) noinline {
  %sum = add i32 %x, %x
  %same = add i32 %sum, 0
  ret i32 %same
}

define i32 @main(i32 %argc) {
  %two = call i32 @twice(i32 %argc)
  %zero = sub i32 %two, 2
  ret i32 %zero
}
