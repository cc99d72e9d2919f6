path = [int(input("Start: "))]
if path[0] <= 0:
    print("The start must be positive.")
else:
    while path[-1] != 1:
        if path[-1] % 2 == 0:
            path.append(path[-1] // 2)
        else:
            path.append(path[-1] * 3 + 1)
    print(*path, sep=" -> ")
    print("Steps:", len(path) - 1)
    print("Highest:", max(path))
