import sys

number = int(open(sys.argv[1]).read())
print(number, flush=True)
if int(input()) != number + 1:
    open(sys.argv[3] + "judgemessage.txt", "w").write("That is not the next number.")
    sys.exit(43)
if number == 5:
    open(sys.argv[3] + "nextpass.in", "w").write("6")
sys.exit(42)
