# Builds a project by its own Makefile. recipe.rs describes the arguments and the ending.
make=$1 stem=$3
PATH=$2:$PATH

# What came with the submission may have been built elsewhere, or from other sources.
find . -type f -name '*.o' -exec rm -f {} +
"$make" -s -B </dev/null

# No file that was handed in is executable, so each one that is was made just now.
find . -type f -perm -u+x ! -name '*.so' ! -name '*.o' ! -name '*.sh' >../tmp/made
all=0 untested=0
while IFS= read -r file; do
    all=$((all + 1)) only=$file
    case ${file##*/} in
        "$stem") exec mv "$file" grader-program ;;
        *[Tt][Ee][Ss][Tt]*) ;;
        *) untested=$((untested + 1)) program=$file ;;
    esac
done <../tmp/made
[ $all = 1 ] && exec mv "$only" grader-program
[ $untested = 1 ] && exec mv "$program" grader-program
[ $all = 0 ] && exit 1
echo "its Makefile makes several programs"
exit 90
