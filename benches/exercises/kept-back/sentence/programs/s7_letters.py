a = input("Sentence: ")
print("Words:", len(a))
b = 0
for c in a:
    if c == "a" or "e" or "i" or "o" or "u":
        b += 1
print("Vowels:", b)
print("Longest word:", a.split(" ")[0])
print("Reversed:", a[::-1])
