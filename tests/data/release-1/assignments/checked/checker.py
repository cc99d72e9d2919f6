import sys

number, answer = int(open(sys.argv[1]).read()), sys.stdin.read().strip()
if answer.isdigit() and int(answer) > number:
    sys.exit(42)
open(sys.argv[3] + "teammessage.txt", "w").write("The number is not larger.")
sys.exit(43)
