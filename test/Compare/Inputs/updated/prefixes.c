// RUN: echo same | FileCheck %s --check-prefixes=BOTH,A --allow-unused-prefixes
// RUN: echo same | FileCheck %s --check-prefixes BOTH,B --allow-unused-prefixes
// RUN: echo one > %t; FileCheck %s -check-prefixes=ALL,C --input-file %t --allow-unused-prefixes
// RUN: echo %word | FileCheck -check-prefix=ALL -check-prefix D %s --allow-unused-prefixes
// RUN: printf '\n{{{x}} [[[y]] RUN: 100%%%%\n\n  \n %s \n' > %t
// RUN: FileCheck %s --check-prefix=ODD < %t
// RUN: FileCheck %s --check-prefix=STRICT --strict-whitespace --match-full-lines < %t
int main();

// NOTE: Written by phasetime update-checks, from here on.
// BOTH:      same{{$}}
// BOTH-NOT:  {{.}}

// C:      one{{$}}
// C-NOT:  {{.}}

// D:      two{{$}}
// D-NOT:  {{.}}

// ODD:      {{[{][{]}}{x}} {{\[\[}}[y]] RUN{{[:]}} 100%{{$}}
// ODD-EMPTY:
// ODD-NEXT: {{^[[:blank:]]+}}{{$}}
// ODD-NEXT:  {{.*}}/prefixes.c {{$}}
// ODD-NOT:  {{.}}

// STRICT:{{[{][{]}}{x}} {{\[\[}}[y]] RUN{{[:]}} 100%
// STRICT-EMPTY:
// STRICT-NEXT:{{^[[:blank:]]+}}
// STRICT-NEXT: {{.*}}/prefixes.c 
// STRICT-NOT:{{.}}
