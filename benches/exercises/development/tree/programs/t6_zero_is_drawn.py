def main():
    tall = int(input("Height: "))
    if tall < 0:
        print("Too small to draw.")
        return
    print("Here is your tree:")
    level = 1
    while level <= tall:
        spaces = tall - level
        print(f"{' ' * spaces}{'*' * (level * 2 - 1)}")
        level = level + 1
    print(f"{' ' * (tall - 1)}|")

main()
