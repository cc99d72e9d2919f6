def has_won(grid, mark):
    for i in range(3):
        if grid[i][0] == mark and grid[i][1] == mark and grid[i][2] == mark:
            return True
        if grid[0][i] == mark and grid[1][i] == mark and grid[2][i] == mark:
            return True
    return grid[1][1] == mark and (grid[0][0] == grid[2][2] == mark or grid[0][2] == grid[2][0] == mark)


def main():
    grid = [["."] * 3 for _ in range(3)]
    turn = 0
    while turn < 9:
        mark = "XO"[turn % 2]
        n = int(input(mark + ", your square: ")) - 1
        if n < 0 or n > 8 or grid[n // 3][n % 3] != ".":
            print("Not a free square.")
        else:
            grid[n // 3][n % 3] = mark
            for row in grid:
                print(" ".join(row))
            if has_won(grid, mark):
                print(mark + " wins.")
                return
            turn += 1
    print("A draw.")


main()
