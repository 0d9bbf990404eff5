autocmd BufNewFile,BufRead *.moth setfiletype moth
