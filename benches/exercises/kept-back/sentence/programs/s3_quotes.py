s = input("Sentence: ")
ws = s.split()
if len(ws) == 0:
    print("Nothing to analyze.")
else:
    vowels = [c for c in s.upper() if c in "AEIOU"]
    lengths = [len(w) for w in ws]
    print("Words:", len(ws))
    print("Vowels:", len(vowels))
    print('Longest word: "' + ws[lengths.index(max(lengths))] + '"')
    print('Reversed: "' + " ".join(ws[::-1]) + '"')
