# Types each argument and a tab at a zsh that finds completions in the working
# directory, and prints the line that results, in angle brackets.
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
zpty -w shell 'tell() { print -r "<$BUFFER>" DO"NE"; BUFFER= }; zle -N tell'
zpty -w shell 'bindkey -e; bindkey ^T tell; print REA"DY"'
zpty -r shell output '*READY*'
for line; do
  zpty -w -n shell "$line"$'\t\C-t'
  zpty -r shell output '*DONE*'
  print -r -- "$output"
done
zpty -d shell
