import sys

if len(sys.argv) == 1:
    print(len(sys.stdin.readlines()))
    sys.exit()
with open("out.txt", "w") as out:
    print(int(open(sys.argv[1]).read()) + int(open("factor.txt").read()), file=out)
print("done")
sys.exit(4)
