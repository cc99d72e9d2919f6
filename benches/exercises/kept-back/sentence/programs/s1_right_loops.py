line = input("Sentence: ")
if line.strip() == "":
    print("Nothing to analyse.")
else:
    best = ""
    back = ""
    count = 0
    for w in line.split():
        count += 1
        back = w + " " + back
        if len(w) > len(best):
            best = w
    v = 0
    for vowel in "aeiou":
        v += line.lower().count(vowel)
    print("Words:", count)
    print("Vowels:", v)
    print("Longest word:", best)
    print("Reversed:", back.strip())
