# Builds a project by its own Makefile. recipe.rs describes the arguments and the ending.
make=$1 stem=$3
PATH=$2:$PATH

# What came with the submission may have been built elsewhere, or from other sources.
find . -type f -name '*.o' -exec rm -f {} +
"$make" -s -B </dev/null
status=$?

# No file that was handed in is executable, so each one that is was made just now.
made=$(find . -type f -perm -u+x ! -name '*.so' ! -name '*.o' ! -name '*.sh')
if [ -z "$made" ]; then
    [ $status = 0 ] && echo "The Makefile makes no program."
    exit 1
fi
named=$(printf '%s\n' "$made" | awk -F/ -v stem="$stem" '$NF == stem')
untested=$(printf '%s\n' "$made" | grep -iv test)
for choice in "$made" "$named" "$untested"; do
    [ -f "$choice" ] && exec mv "$choice" grader-program
done
echo "its Makefile makes several programs"
exit 90
